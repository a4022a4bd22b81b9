type Arguments = Record<string, any>;
/** A result's text, parsed. */
type Answer = Record<string, any>;
type Question = { tool: string; arguments: Arguments };
type Period = { start: string; end: string };
type Label = { key: string; label: string; unit: string };
type Trend = { athlete: string; metrics: string[]; end?: string; hrv?: Values };

/** See payload.py. */
type Payload = {
  tool: string;
  athletes: { name: string; today: string }[];
  athlete?: string;
  lacks_nights?: boolean;
  /** Those asked for, by their own keys. */
  metrics?: string[];
  chart?: Chart;
  labels?: Label[];
  trends?: Trend[];
};

/** All of it is from one result, so a chart cannot part from its athlete's name. */
type Reply = { text?: string; answer?: Answer; payload?: Payload; picture?: string; problem?: string; isUnanswered?: boolean };
/** `wanted` has the metrics first asked for, where the question has an athlete's stand-ins for them. */
type Shown = Reply & { question?: Question; isLoading?: boolean; wanted?: unknown };
