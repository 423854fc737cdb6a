// The JSON that the page reads from the workbench's server. Each type mirrors a Go struct of internal/web.

type Mark = { at: number; until: number; label: string };

type Lane = {
  name: string; label: string; color: string; control: boolean; capacity: number; timeout_ms: number; marks: Mark[]; flaw: string;
  sample?: { file: string; marks: Mark[]; flaw: string };
};

type Point = {
  lane: number; at: number; width: number; demand?: number; completed?: number; capacity?: number;
  success?: number; stale?: number; shed?: number; wrong?: number; hits?: number; p99_ms?: number;
  index?: number; // its place in its lane, which the page adds
};

type Panel = {
  chart: string; harm?: boolean; series?: number[][]; unit?: string; total?: boolean; limits?: number[];
  figures?: { path: string; title: string; values: number[]; texts: string[] };
};

type Table = { title: string; note: string; header: string[]; rows: string[][]; words: number };

type Layer = { type: string; parameters: string };

type Contender = { name: string; label: string; how?: string; layers: Layer[]; control: boolean; changes: string[] };

type Lesson = {
  name: string; title: string; question: string; story: string; aliases?: string[]; capacity: number; slo: string; seconds: number; recording: string;
  settings: { path: string; label: string; value: string }[];
  strategies: Contender[];
};

type Catalog = {
  language: string; scale: string; lessons: Lesson[];
  layers: (Layer & { does: string })[];
  themes: { title: string; about: string; lessons: string[] }[];
};

type Debrief = {
  applies: boolean; why: Record<string, string>; reason: string; ship: string; assumes: string; next: string; pair: string[]; at: number; look: string;
  experiments: { ask: string; command: string }[];
};

type Shelved = { id: string; recording: boolean; scenario: string; title: string; started: string; overrides: string[] };

type Run = Shelved & {
  question: string; story: string; hardware: string; seconds: number; repeats: number; scale: string; scaled: string; layers: string[]; yaml: string;
  valid: boolean; winners: string[]; certainty: string; headline: string; findings: string[]; how_certain: string; assumptions: string[];
  reasons: { name: string; label: string; text: string }[];
  tables: Table[]; lanes: Lane[]; points: Point[]; panels: Panel[]; debrief?: Debrief;
};

type Board = {
  now: number; rate: number; max_rate: number; instances: number; connections: number; running: number; waiting: number; slices: number;
  nodes: { name: string; role: string; keys: number; struck: string }[];
  layers: { type: string; on: boolean }[];
};

type Session = {
  id: string; lanes: Lane[]; lesson?: string; phase?: string; notice?: string; scaled?: string; error?: string; prediction?: string;
  seconds?: number; playing?: number; run?: string; next?: number; board?: Board;
  series: Point[][]; // each lane's points so far, which the page collects
};
