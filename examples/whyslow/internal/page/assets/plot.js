// A Plot says where things are in the chart, in CSS pixels, for one view at one width.
class Plot {
  static top = 16; // for the names of episodes
  static foot = 13; // of a lane, for the marks that have no height
  static mostRows = 16;

  // survey sums up each lane and finds the range of durations, once for all views.
  static survey(points) {
    const lanes = points.lanes.map((lane, number) => ({ ...lane, number, total: 0, tall: false }));
    const least = 100; // from which etcd logs a request
    let most = SECOND;
    for (let i = points.untimed; i < points.length; i++) {
      const shape = points.shape(i);
      if (shape.unlisted) continue;
      lanes[shape.lane].total++;
      if (!KINDS[shape.kind].height) continue;
      lanes[shape.lane].tall = true;
      most = Math.max(most, points.took[i]);
    }
    const tallPrograms = new Set(lanes.filter(lane => lane.tall).map(lane => lane.program));
    for (const lane of lanes) lane.chief = tallPrograms.has(lane.program);
    return { lanes: lanes.filter(lane => lane.total || lane.covered), least, most };
  }

  constructor(survey, view, width) {
    this.points = view.data.points;
    this.period = view.period;
    this.least = survey.least;
    this.most = survey.most;
    const rows = Plot.#rows(survey.lanes, view.filters.member);
    const gutter = Math.max(130, ...rows.map(Plot.#nameWidth));
    this.namesAbove = gutter > width / 4; // their lanes, and not beside them
    this.left = this.namesAbove ? 38 : gutter;
    this.right = Math.max(width, 100); // a hidden frame has no width
    this.scale = (this.right - this.left) / (this.period.to - this.period.from);
    this.#stack(rows);
  }

  // #nameWidth is an estimate that holds for wide fonts. A tall row has a scale too.
  static #nameWidth(row) {
    return Math.ceil(Math.max(7.2 * row.program.length, 6.8 * row.member.length)) + (row.tall ? 46 : 8);
  }

  // #rows returns a row for each lane. If there are too many, the quietest share one, and those of pods before those of programs.
  static #rows(all, member) {
    const lanes = all.filter(lane => !member || (lane.member || lane.program) === member);
    lanes.sort((a, b) => b.chief - a.chief || !a.covered - !b.covered || b.total - a.total);
    const rest = lanes.length > Plot.mostRows ? lanes.splice(Plot.mostRows - 1) : [];
    lanes.sort((a, b) => b.chief - a.chief || laneName(a).localeCompare(laneName(b), "en", { numeric: true }));
    const rows = lanes.map(lane => ({ ...lane, numbers: [lane.number] }));
    if (rest.length) {
      rows.push({ program: `${rest.length} others`, member: "", tall: rest.some(lane => lane.tall), numbers: rest.map(lane => lane.number) });
    }
    return rows;
  }

  #stack(rows) {
    this.rows = rows;
    this.rowOfLane = [];
    this.caption = this.namesAbove ? 16 : 0;
    const tallHeight = rows.filter(row => row.tall).length > 2 ? 62 : 84;
    this.bottom = Plot.top;
    for (const row of rows) {
      row.top = this.bottom;
      row.height = row.tall ? this.caption + tallHeight : 31;
      this.bottom += row.height;
      for (const number of row.numbers) this.rowOfLane[number] = row;
    }
  }

  x(t) { return this.left + (t - this.period.from) * this.scale; }
  time(x) { return this.period.from + (x - this.left) / this.scale; }

  // level returns the height of a duration in a row. The scale is logarithmic.
  level(row, took) {
    const share = Math.log(clamp(took, this.least, this.most) / this.least) / Math.log(this.most / this.least);
    const lowest = row.top + row.height - Plot.foot - 4, highest = row.top + this.caption + 8;
    return lowest - share * (lowest - highest);
  }

  // y returns NaN for a point whose lane has no row.
  y(i) {
    const shape = this.points.shape(i), row = this.rowOfLane[shape.lane];
    if (!row) return NaN;
    if (row.tall && KINDS[shape.kind].height) return this.level(row, this.points.took[i]);
    const above = row.tall || this.namesAbove ? Plot.foot / 2 + 1 : row.height / 2;
    return row.top + row.height - above - (KINDS[shape.kind].lift ?? 0);
  }

  // ticks returns the times to label on the axis, and the step between them.
  ticks(clock) {
    const steps = [
      [1, [10, 20, 50, 100, 200, 500]], [SECOND, [1, 2, 5, 10, 15, 30]], [MINUTE, [1, 2, 5, 10, 15, 30]], [HOUR, [1, 2, 3, 6, 12]],
    ].flatMap(([unit, counts]) => counts.map(count => count * unit));
    const labelWidth = step => step < SECOND ? 80 : step < MINUTE ? 58 : 46;
    const room = step => labelWidth(step) * (this.right < 560 ? 1 : 1.6);
    const step = steps.find(s => s * this.scale >= room(s)) ?? Math.ceil(room(DAY) / this.scale / DAY) * DAY;
    const times = [];
    for (let t = Math.ceil((this.period.from + clock.east) / step) * step - clock.east; t <= this.period.to; t += step) {
      if (this.x(t) + labelWidth(step) / 2 <= this.right + 8) times.push(t);
    }
    return { step, times };
  }
}
