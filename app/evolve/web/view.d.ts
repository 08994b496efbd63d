// What the server sends. Generations and maps are numbered from 1.
export interface Figure {
  name: string;
  label: string;
  unit: string;
  played: boolean;
}

export interface CityMap {
  origin: 'random' | 'parent' | 'child' | 'novel' | 'kept';
  figures: Record<string, number | undefined>;
  warnings: string[];
}

export interface Choice {
  by: 'designer' | 'taste' | 'mix';
  picks: number[];
}

export interface View {
  revision: number;
  seed: string;
  size: number;
  generation: number;
  generations: number;
  digests: string[]; // one for each generation, which changes with its maps
  can_redo: boolean;
  figures: Figure[];
  taste: { lessons: number; ready: boolean; rules: string[] };
  choice?: Choice; // that was made in an earlier generation
  suggestion?: Choice;
  maps: CityMap[];
}
