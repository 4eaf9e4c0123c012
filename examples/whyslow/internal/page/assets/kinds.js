// The entries of the legend, in the order of Class in model.go. A name is that of a
// colour, and stands in the address. Kinds with a height are drawn as high as they
// were slow, and the others at the foot of their lane. A lift keeps a quick restart
// from hiding behind its exit.
const KINDS = [
  { name: "waited", label: "waited for raft or storage", mark: dot, height: true },
  { name: "worked", label: "own work", mark: dot, height: true },
  { name: "webhook", label: "webhook", mark: dot, height: true },
  { name: "queued", label: "queued", mark: dot, height: true },
  { name: "slow", label: "slow, step not logged", mark: dot, height: true },
  { name: "stall", label: "stall, such as a slow sync", mark: square, height: true },
  { name: "failure", label: "failure", mark: tick },
  { name: "event", label: "other event", mark: diamond },
  { name: "start", label: "start", mark: triangle, lift: -2 },
  { name: "exit", label: "exit", mark: cross, lift: 5 },
];

function dot(pen, x, y) {
  pen.beginPath();
  pen.arc(x, y, 3.3, 0, 2 * Math.PI);
  pen.fill();
}

function square(pen, x, y) { pen.fillRect(x - 3.5, y - 3.5, 7, 7); }
function tick(pen, x, y) { pen.fillRect(x - 1, y - 4, 2, 8); }
function diamond(pen, x, y) { polygon(pen, x, y, [[0, -4.5], [4.5, 0], [0, 4.5], [-4.5, 0]]); }
function triangle(pen, x, y) { polygon(pen, x, y, [[-3, -6], [7, 0], [-3, 6]]); }

function cross(pen, x, y) {
  polygon(pen, x, y, [[-6, -4], [-4, -6], [6, 4], [4, 6]]);
  polygon(pen, x, y, [[6, -4], [4, -6], [-6, 4], [-4, 6]]);
}

function polygon(pen, x, y, corners) {
  pen.beginPath();
  for (const [dx, dy] of corners) pen.lineTo(x + dx, y + dy);
  pen.fill();
}
