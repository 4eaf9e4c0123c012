// A View is what the reader has chosen to see. The address is its only store: every
// change writes the address and reads it back, so reload, Back and a link cannot
// show anything else. Times and places stand in it as they do in the logs, and so
// still hold in a page that is written again from more logs.
class View {
  #params;
  #onChange;

  constructor(data, onChange) {
    this.data = data;
    this.#onChange = onChange;
    this.#read();
    addEventListener("popstate", () => this.#changed());
  }

  #changed() {
    this.#read();
    this.#onChange();
  }

  // #read sets period, filters, flags, sort, open and askedFor. What makes no sense in
  // the address is ignored.
  #read() {
    const { points, home, first } = this.data;
    const params = new URLSearchParams(location.hash.slice(1));
    this.#params = params;

    const from = Date.parse(params.get("from")), to = Date.parse(params.get("to"));
    this.period = home && from < to ? { from, to } : home;

    const filters = Object.fromEntries(FILTERS.map(name => [name, params.get(name) ?? ""]));
    if (JSON.stringify(filters) !== JSON.stringify(this.filters)) this.flags = matching(points, filters);
    this.filters = filters;

    this.sort = Object.hasOwn(SORTS, params.get("sort")) ? params.get("sort") : "slowest";

    const asked = params.has("at") ? points.at(params.get("at"))[Number(params.get("n"))] : undefined;
    this.askedFor = asked !== undefined;
    this.open = this.askedFor ? asked : first; // -1 for none
  }

  // change sets keys of the address, or with "" removes them. Changes of one named
  // run, such as the letters of a word, are one step for Back.
  change(changes, run = "") {
    const params = new URLSearchParams(this.#params);
    for (const [key, value] of Object.entries(changes)) {
      if (value) params.set(key, value);
      else params.delete(key);
    }
    if (`${params}` === `${this.#params}`) return;
    const address = `#${params}`.replaceAll("%3A", ":").replaceAll("%2F", "/");
    if (run && history.state === run) history.replaceState(run, "", address);
    else history.pushState(run, "", address);
    this.#changed();
  }

  get filtered() { return FILTERS.some(name => this.filters[name]); }

  // periodKeys returns the keys for a period, moved and cut to stay within the data.
  #periodKeys({ from, to }) {
    const { whole } = this.data, shortest = 50;
    const length = Math.round(clamp(to - from, shortest, whole.to - whole.from));
    const start = Math.round(clamp((from + to - length) / 2, whole.from, whole.to - length));
    return { from: new Date(start).toISOString(), to: new Date(start + length).toISOString() };
  }

  // One line can hold several points, which n tells apart.
  #pointKeys(i) {
    if (i < 0) return { at: "", n: "" };
    const at = this.data.points.place(i);
    return { at, n: this.data.points.at(at).indexOf(i) };
  }

  inView(i) {
    const { points } = this.data;
    return i >= 0 && points.hasTime(i) && points.end[i] >= this.period.from && points.end[i] <= this.period.to;
  }

  show(period, run) { this.change(this.#periodKeys(period), run); }
  showAll() { this.show(this.data.whole); }

  // zoom keeps the open point where it is, if it is in view.
  zoom(factor) {
    const { from, to } = this.period;
    const pivot = this.inView(this.open) ? this.data.points.end[this.open] : (from + to) / 2;
    this.show({ from: pivot - (pivot - from) * factor, to: pivot + (to - pivot) * factor });
  }

  move(share) {
    const { from, to } = this.period, by = (to - from) * share;
    this.show({ from: from + by, to: to + by }, "move");
  }

  // openPoint moves the chart if it must, and never changes its scale.
  openPoint(i, run) {
    const { points } = this.data, keys = this.#pointKeys(i);
    if (points.hasTime(i) && !this.inView(i)) {
      const half = (this.period.to - this.period.from) / 2;
      Object.assign(keys, this.#periodKeys({ from: points.end[i] - half, to: points.end[i] + half }));
    }
    this.change(keys, run);
  }

  closePoint() { this.change(this.#pointKeys(-1)); }

  openEpisode(episode) {
    this.change({ ...this.#periodKeys(padded(episode, 0.08)), ...this.#pointKeys(episode.worst) });
  }

  toggleFilter(name, value) { this.change({ [name]: this.filters[name] === value ? "" : value }); }
  clearFilters() { this.change(Object.fromEntries(FILTERS.map(name => [name, ""]))); }
}
