"use strict";

// The layout of the chart, in CSS pixels.
const LEFT = 170, RIGHT = 8, TOP = 20, AXIS = 22, LANE = 78, STRIP = 16;

// Later classes are drawn on top.
const CLASSES = ["wait", "work", "webhook", "stall", "failure", "raft"];

function brief(ms) {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  return ms < 120e3 ? `${+(ms / 1000).toFixed(1)}s` : `${+(ms / 60e3).toFixed(1)}min`;
}

// A Chart draws one lane for each member or component. A request is a point at its
// end, as high as it was slow, and an event is a mark at the foot of the lane.
class Chart {
  constructor(canvas, { origin, east, lanes }, points, bands) {
    Object.assign(this, { canvas, origin, east, lanes, bands });
    this.points = points.sort((a, b) => a.t - b.t);
    this.longest = points.reduce((most, p) => Math.max(most, p.d || 0), 1000);
    this.showAll();
  }

  // clock writes a time as the logs do: YYYY-MM-DD HH:MM:SS.mmm.
  clock(t) {
    return new Date(this.origin + t + this.east * 1000).toISOString().replace("T", " ").slice(0, 23);
  }

  showAll() {
    const first = this.bands.length ? Math.min(this.bands[0].from, this.points[0].t) : this.points[0].t;
    this.show(first, this.points.at(-1).t, 0.02);
  }

  show(from, to, margin = 0) {
    const extra = Math.max((to - from) * margin, (100 - (to - from)) / 2); // at least 100 ms
    this.from = from - extra;
    this.to = to + extra;
    this.draw();
  }

  x(t) { return LEFT + (t - this.from) / (this.to - this.from) * (this.width - LEFT - RIGHT); }
  time(x) { return this.from + (x - LEFT) / (this.width - LEFT - RIGHT) * (this.to - this.from); }

  // The scale is logarithmic, from the 100 ms at which etcd starts to log.
  height(lane, ms) {
    const share = Math.log(Math.max(ms, 100) / 100) / Math.log(this.longest / 100);
    return TOP + (lane + 1) * LANE - STRIP - 5 - share * (LANE - STRIP - 13);
  }

  y(p) {
    return p.c === "raft" || p.c === "failure" ? TOP + (p.l + 1) * LANE - STRIP / 2 : this.height(p.l, p.d || 0);
  }

  visible() { return this.points.filter(p => p.t >= this.from && p.t <= this.to); }

  // at returns the point nearest to a position, if one is near.
  at(x, y) {
    let nearest = null, distance = 10 ** 2;
    for (const p of this.shown) {
      const d = (this.x(p.t) - x) ** 2 + (this.y(p) - y) ** 2;
      if (d < distance) [nearest, distance] = [p, d];
    }
    return nearest;
  }

  draw() {
    const { canvas } = this, scale = devicePixelRatio, style = getComputedStyle(canvas);
    this.colour = name => style.getPropertyValue(`--${name}`);
    this.bottom = TOP + this.lanes.length * LANE;
    canvas.style.height = `${this.bottom + AXIS}px`;
    this.width = canvas.clientWidth;
    canvas.width = this.width * scale;
    canvas.height = (this.bottom + AXIS) * scale;
    const pen = canvas.getContext("2d");
    pen.scale(scale, scale);
    pen.textBaseline = "middle";
    pen.font = "11px system-ui, sans-serif";
    this.drawBands(pen);
    this.drawAxis(pen);
    this.drawLanes(pen);
    this.drawPoints(pen);
    this.drawSelection(pen);
  }

  drawBands(pen) {
    let drawn = 0;
    for (const band of this.bands) {
      if (band.to < this.from || band.from > this.to) continue;
      const left = Math.max(this.x(band.from), LEFT), right = Math.max(Math.min(this.x(band.to), this.width - RIGHT), left + 2);
      if (right < drawn + 1) continue;
      drawn = right;
      pen.fillStyle = this.colour("band");
      pen.fillRect(left, 0, right - left, this.bottom);
      if (right - left > 8 + 6 * band.cause.length) this.label(pen, band.cause, left + 5, TOP / 2, "left", "ink");
    }
  }

  drawAxis(pen) {
    const steps = [10, 50, 100, 500, 1e3, 2e3, 5e3, 10e3, 30e3, 60e3, 300e3, 900e3, 3600e3, 6 * 3600e3, 864e5];
    const least = (this.to - this.from) * 90 / (this.width - LEFT);
    const step = steps.find(s => s >= least) || Math.ceil(least / 864e5) * 864e5;
    const [start, end] = step >= 6 * 3600e3 ? [5, 16] : [11, step < 1e3 ? 22 : 19];
    const shift = this.origin + this.east * 1000;
    for (let t = Math.ceil((this.from + shift) / step) * step - shift; t <= this.to; t += step) {
      pen.fillStyle = this.colour("line");
      pen.fillRect(Math.round(this.x(t)), TOP, 1, this.bottom - TOP + 4);
      if (this.x(t) < this.width - 30) this.label(pen, this.clock(t).slice(start, end), this.x(t), this.bottom + 14, "center");
    }
    const zone = this.east ? (this.east < 0 ? "-" : "+") + new Date(Math.abs(this.east) * 1000).toISOString().slice(11, 16) : "";
    this.label(pen, `${this.clock(this.from).slice(0, 10)} UTC${zone}`, 0, this.bottom + 14, "left");
  }

  drawLanes(pen) {
    this.lanes.forEach((name, lane) => {
      const [role, place] = name.split("\n"), top = TOP + lane * LANE;
      pen.fillStyle = this.colour("line");
      pen.fillRect(0, top, this.width - RIGHT, 1);
      pen.fillRect(0, top + LANE, this.width - RIGHT, 1);
      for (let ms = 100; ms <= this.longest; ms *= this.longest > 1e5 ? 100 : 10) {
        this.label(pen, brief(ms), LEFT - 6, this.height(lane, ms), "right");
      }
      this.label(pen, place.length > 20 ? `…${place.slice(-19)}` : place, 0, top + LANE / 2 + 9, "left");
      pen.save();
      pen.font = "600 13px system-ui, sans-serif";
      this.label(pen, role, 0, top + LANE / 2 - 8, "left", "ink");
      pen.restore();
    });
  }

  // drawPoints draws one point of a class in each few pixels, so the work of
  // drawing does not grow with their number.
  drawPoints(pen) {
    const visible = this.visible(), crowded = visible.length > 3000, cell = crowded ? 3 : 1;
    this.shown = [];
    for (const name of CLASSES) {
      const taken = new Set();
      pen.fillStyle = this.colour(name);
      pen.globalAlpha = name === "raft" || name === "failure" ? 1 : 0.75;
      for (const p of visible) {
        if (p.c !== name) continue;
        const x = this.x(p.t), y = this.y(p), spot = Math.round(x / cell) * 4096 + Math.round(y / cell);
        if (taken.has(spot)) continue;
        taken.add(spot);
        this.shown.push(p);
        if (visible.length < 500 && p.d && name !== "failure") this.tail(pen, p, x, y);
        this.mark(pen, name, x, y, crowded ? 2 : 3.5);
      }
    }
    pen.globalAlpha = 1;
  }

  // tail reaches back to where a request started.
  tail(pen, p, x, y) {
    const start = Math.max(this.x(p.t - p.d), LEFT);
    pen.save();
    pen.globalAlpha = 0.25;
    pen.fillRect(start, y - 0.5, x - start, 1);
    pen.restore();
  }

  mark(pen, name, x, y, r) {
    if (name === "failure") return pen.fillRect(x - 1, y - 5, 2, 10);
    if (name === "stall" || r < 3 && name !== "raft") return pen.fillRect(x - r, y - r, 2 * r, 2 * r);
    pen.beginPath();
    if (name === "raft") [[0, -5], [5, 0], [0, 5], [-5, 0]].forEach(([dx, dy]) => pen.lineTo(x + dx, y + dy));
    else pen.arc(x, y, r, 0, 2 * Math.PI);
    pen.fill();
  }

  drawSelection(pen) {
    const p = this.selected;
    pen.strokeStyle = pen.fillStyle = this.colour("ink");
    pen.lineWidth = 1.5;
    if (p && p.t >= this.from && p.t <= this.to) {
      const x = this.x(p.t), y = this.y(p);
      pen.beginPath();
      pen.arc(x, y, 7, -Math.PI, Math.PI);
      pen.lineTo(Math.min(Math.max(this.x(p.t - (p.d || 0)), LEFT), x - 7), y); // back to its start
      pen.stroke();
    }
    if (this.dragged) {
      pen.globalAlpha = 0.12;
      pen.fillRect(this.dragged[0], 0, this.dragged[1] - this.dragged[0], this.bottom);
    }
  }

  label(pen, text, x, y, align, colour = "quiet") {
    pen.fillStyle = this.colour(colour);
    pen.textAlign = align;
    pen.fillText(text, x, y);
  }
}
