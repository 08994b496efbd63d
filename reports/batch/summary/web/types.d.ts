// What reports/batch/summary/page_data.cpp writes.

type LevelStatus = 'passed' | 'failed' | 'inconclusive' | 'crashed';

/** The first items of a list that has `count`. */
interface Listing<Item> {
  count: number;
  items: Item[];
}

interface CauseGroup {
  key: string;
  headline: string;
  count: number;
  howOften: string;
  /** The first of them. */
  levels: string[];
  /** A sentence for each of the commonest. */
  assets: string[];
  example: string;
  message: string;
  command: string;
  standardError: string;
  reason: string;
  expires: string;
}

interface Histogram {
  start: number;
  step: number;
  /** Whether all values are whole numbers. */
  isWhole: boolean;
  counts: number[];
}

interface BatchMetric {
  name: string;
  count: number;
  min: number;
  p05: number;
  median: number;
  p95: number;
  max: number;
  /** Of all levels. */
  histogram: Histogram;
  /** One for each of the page's rows. */
  values: (number | null)[];
}

interface Night {
  date: string;
  levels: number;
  failing: number;
  low: number;
  high: number;
  causes: [string, number][];
  /** The causes of other nights that this one could not have found. */
  unchecked: string[];
  /** The checks that decided nothing, and had errors when they last ran. */
  skippedChecks: string[];
  medians: [string, number][];
}

interface BatchData {
  title: string;
  verdict: Verdict;
  levels: number;
  counts: Record<LevelStatus | 'missing', number>;
  failureRate: string;
  confidence: number;
  problems: Listing<string>;
  notes: Listing<string>;
  gates: Listing<{ name: string; verdict: Verdict; message: string }>;
  causes: Listing<CauseGroup>;
  warnings: Listing<CauseGroup>;
  undecided: Listing<CauseGroup>;
  waived: Listing<CauseGroup>;
  checks: { name: string; levels: Partial<Record<Verdict, number>> }[];
  outliers: Listing<{ level: string; metric: string; value: number; median: number }>;
  nearDuplicates: Listing<Listing<string>>;
  /** Levels, and the file to open for each. */
  kept: [string, string][];
  /** The first `evenRows` are an even sample of the batch. The others are outliers, or did not pass. */
  rows: { name: string; status: LevelStatus }[];
  evenRows: number;
  metrics: BatchMetric[];
  /** The last of `nightCount`, with the oldest first. */
  nights: Night[];
  nightCount: number;
}

interface PlotAxis {
  low: number;
  high: number;
  ticks: { value: number; label: string }[];
}
