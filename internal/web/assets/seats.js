// Where in its box each dot is drawn. This is only layout: a seat says nothing but the order of a queue.

const roomy = 8;

// grid fits so many square cells into a box. It fills a column at a time, from the right.
/** @param {Box} box @param {number} cells */
export function grid(box, cells, largest = roomy) {
  let size = largest;
  while (size > 2 && Math.floor(box.width / size) * Math.floor(box.height / size) < cells) size -= 0.5;
  const rows = Math.max(1, Math.floor(box.height / size)), columns = Math.max(1, Math.floor(box.width / size));
  const at = (seat) => ({ x: box.x + box.width - size * (Math.floor(seat / rows) % columns + 0.5), y: box.y + size * (seat % rows + 0.5) });
  return { size, at };
}

// scatter gives a request that only passes through a box a spot of its own there.
/** @param {Box} box @param {Followed} request */
export function scatter(box, request) {
  const spread = (step) => 0.1 + 0.8 * ((request.at * step) % 1);
  return { x: box.x + box.width * spread(7.548), y: box.y + box.height * spread(5.698) };
}

// seat numbers the stays of one box, and returns how many seats that takes. In a queue, the seat is the
// place in line. Elsewhere a stay keeps its seat from one frame to the next, so that waiting looks still.
/** @param {Stay[]} stays @param {boolean} inLine @param {number} frame */
export function seat(stays, inLine, frame) {
  if (inLine) {
    stays.sort((a, b) => a.from - b.from).forEach((stay, i) => (stay.seat = i));
    return stays.length;
  }
  const taken = new Set(stays.filter((stay) => stay.frame === frame - 1).map((stay) => stay.seat));
  let free = 0, most = 0;
  for (const stay of stays) {
    if (stay.frame !== frame - 1) {
      while (taken.has(free)) free++;
      stay.seat = free++;
    }
    stay.frame = frame;
    most = Math.max(most, stay.seat + 1);
  }
  return most;
}
