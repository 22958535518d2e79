/** The model requests of a transcript. */
export interface TimelineRecord {
  type: "timeline";
  task: string;
}
