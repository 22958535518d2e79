export interface ImporterProps {
  /** Shows how an import goes, and offers no new one. */
  resultsOnly?: boolean;
  onStart?(): void;
  onDone(): void;
}
