// The text around the plot: the lanes' names and scales, what their logs do not
// cover, and the time axis.

function drawLanes(plot) {
  const lanes = $("#lanes");
  lanes.replaceChildren();
  for (const row of plot.rows) {
    const lane = add(lanes, "div", row.tall ? "lane tall" : "lane");
    Object.assign(lane.style, { top: px(row.top), height: px(row.height) });
    const caption = add(lane, "div", "caption");
    add(caption, "b", "", row.program);
    add(caption, "span", "", ` ${row.member}`);
    if (row.tall) drawLevels(plot, row, lane);
    for (const { from, to } of gaps(row.covered, plot.period)) {
      const width = plot.x(to) - plot.x(from);
      if (width >= 2) Object.assign(add(lane, "div", "gap").style, { top: px(plot.caption), left: px(plot.x(from)), width: px(width) });
    }
  }
  $("#uncovered").hidden = !$("#lanes .gap");
}

function drawLevels(plot, row, lane) {
  let last = Infinity;
  for (const [took, label] of [[100, "100ms"], [SECOND, "1s"], [10 * SECOND, "10s"], [MINUTE, "1m"], [10 * MINUTE, "10m"], [HOUR, "1h"]]) {
    const y = plot.level(row, took);
    if (took > plot.most || last - y < 12) continue;
    add(lane, "span", "level", label).style.top = px(y - row.top);
    last = y;
  }
}

// gaps returns the parts of period that no log covers, and none if that is not known.
function gaps(covered, period) {
  if (!covered) return [];
  const found = [];
  let reached = period.from;
  for (const [from, to] of [...covered, [period.to, period.to]]) {
    found.push({ from: reached, to: Math.min(from, period.to) });
    reached = Math.max(reached, to);
  }
  return found.filter(gap => gap.from < gap.to);
}

function drawAxis(plot, clock, { step, times }) {
  const label = t => {
    if (step < SECOND) return clock.millis(t).slice(0, step < 100 ? 11 : 10);
    if (step < MINUTE) return clock.seconds(t);
    return clock.seconds(t) === "00:00:00" ? clock.day(t) : clock.seconds(t).slice(0, 5);
  };
  $("#axis").replaceChildren();
  for (const t of times) add($("#axis"), "span", "", label(t)).style.left = px(plot.x(t));
}
