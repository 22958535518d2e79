/** The structure of one result, without its values. */
export interface Outline {
  rank: number;
}
