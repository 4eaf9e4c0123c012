// How durations, counts and times are written. All are in milliseconds.

const SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE, DAY = 24 * HOUR;

// duration is the twin of Duration in text.go.
function duration(ms) {
  const tenths = Math.floor((ms + 50) / 100);
  const seconds = Math.floor((ms + 500) / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (ms < 1000) return `${Math.floor(ms)}ms`;
  if (tenths < 600) return `${Math.floor(tenths / 10)}.${tenths % 10}s`;
  if (minutes < 60) return `${minutes}m${seconds % 60}s`;
  if (hours < 48) return `${hours}h${minutes % 60}m`;
  return `${Math.floor(hours / 24)}d${hours % 24}h`;
}

const thousands = n => Math.round(n).toLocaleString("en-US");

function rate(perSecond) {
  if (perSecond >= 1) return `${thousands(perSecond)}/s`;
  return perSecond * 60 >= 1 ? `${thousands(perSecond * 60)}/min` : `${Math.ceil(perSecond * 3600)}/h`;
}

// A Clock writes times at the page's one offset from UTC.
class Clock {
  constructor(eastSeconds, zone) {
    this.east = eastSeconds * SECOND;
    this.zone = zone;
  }

  // toUTCString gives the like of "Fri, 25 Dec 2026 05:22:53 GMT".
  #words(t) { return new Date(t + this.east).toUTCString().split(" "); }

  day(t) { return `${+this.#words(t)[1]} ${this.#words(t)[2]}`; }
  date(t) { return `${this.day(t)} ${this.#words(t)[3]}`; }
  seconds(t) { return this.#words(t)[4]; }
  millis(t) { return this.seconds(t) + new Date(t).toISOString().slice(-5, -1); }
  moment(t) { return `${this.date(t)}, ${this.millis(t)} ${this.zone}`; }

  period({ from, to }) {
    const endDate = this.date(to) === this.date(from) ? "" : `${this.date(to)}, `;
    return `${this.date(from)}, ${this.seconds(from)} to ${endDate}${this.seconds(to)} ${this.zone}`;
  }
}
