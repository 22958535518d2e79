export const PERIOD_PARAMS = ["before_from", "before_to", "after_from", "after_to", "split"] as const;
export const VERSION_PARAMS = ["before_version", "after_version"] as const;
