// A sample of requests as internal/journey stores it, and what trails.js makes of it. Times are in milliseconds.

type Step = {
  kind: string; from: number; to?: number; result?: string; version?: number;
  doubtful?: boolean; // a hit that the app went past, which the page works out
};

type Recorded = {
  at: number; stream?: number; row: number; rows?: number; write?: boolean; instance?: number; ended?: number; outcome?: string; steps?: Step[]; cut?: boolean;
};

type Sample = { every: number; instances: number; workers: number; connections: number; finishes: boolean; requests: Recorded[] };

type Followed = Recorded & { key: string };

type Spot = { x: number; y: number };

type Box = Spot & { width: number; height: number };

type Stay = { place: string; from: number; tone: string; locked?: boolean; waits?: boolean; seat?: number; frame?: number; spot?: Spot };

type Trail = { request: Followed; stays: Stay[]; aside: boolean; last: number };

type Dot = { trail: Trail; stay: Stay; before?: Stay; moved: number; to?: Spot; size?: number; x?: number; y?: number };

type Reel = import("../assets/trails.js").Reel;
