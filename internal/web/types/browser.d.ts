// What browsers have, and the library of Debian's TypeScript 4.8 lacks.

interface MapConstructor {
  groupBy<K, T>(items: Iterable<T>, keyOf: (item: T, index: number) => K): Map<K, T[]>;
}

interface Array<T> {
  findLast(test: (item: T) => unknown): T | undefined;
}

interface URLSearchParams {
  readonly size: number;
}
