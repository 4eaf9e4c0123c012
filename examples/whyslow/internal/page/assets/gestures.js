// What the pointer and the keys do in the chart.

function listenToPointer(chart, view) {
  const element = $("#chart"), brush = $("#brush"), tip = $("#tip");
  const reach = event => event.pointerType === "touch" ? 20 : 10;
  let pressedAt = null;

  const position = event => {
    const box = element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  // dragged returns the edges of what is being dragged over, or null.
  const dragged = x => {
    if (pressedAt === null || Math.abs(x - pressedAt) < 6) return null;
    const edges = [pressedAt, x].map(edge => clamp(edge, chart.plot.left, chart.plot.right)).sort((a, b) => a - b);
    return edges[0] < edges[1] ? edges : null;
  };
  const release = () => {
    pressedAt = null;
    brush.hidden = true;
    tip.hidden = true;
  };
  const showTip = (x, y, i) => {
    const episode = y < Plot.top && chart.episodeAt(x, y);
    tip.hidden = i < 0 && !episode;
    if (tip.hidden) return;
    tip.textContent = i >= 0 ? view.data.points.title(i) : `${episode.cause}: ${episode.toll}`;
    tip.style.left = 0; // where it has all the room to be measured in
    Object.assign(tip.style, { left: px(clamp(x + 14, 0, chart.plot.right - tip.offsetWidth - 1)), top: px(y + 16) });
  };

  element.onpointerdown = event => {
    if (event.button !== 0) return;
    pressedAt = position(event)[0];
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = event => {
    const [x, y] = position(event), edges = dragged(x);
    brush.hidden = !edges;
    if (edges) Object.assign(brush.style, { left: px(edges[0]), width: px(edges[1] - edges[0]) });
    if (pressedAt === null) showTip(x, y, chart.pointAt(x, y, reach(event)));
  };
  element.onpointerup = event => {
    if (pressedAt === null) return;
    const [x, y] = position(event), edges = dragged(x);
    const i = chart.pointAt(x, y, reach(event)), episode = chart.episodeAt(x, y);
    release();
    if (edges) view.show({ from: chart.plot.time(edges[0]), to: chart.plot.time(edges[1]) });
    else if (i >= 0) view.openPoint(i);
    else if (episode) view.openEpisode(episode);
  };
  // Or the click that follows a tap would land on the sheet that the tap has opened.
  element.addEventListener("touchend", event => event.cancelable && event.preventDefault());
  element.onpointercancel = release;
  element.onpointerleave = release;
}

// step opens the next point that matches the filters: the one after the open point
// if that is in view, and otherwise the first in view.
function step(view, direction) {
  const { points } = view.data, [first, last] = points.within(view.period);
  let i = direction > 0 ? first : last - 1;
  if (view.inView(view.open)) i = view.open + direction;
  while (i >= points.untimed && i < points.length && !view.flags[i]) i += direction;
  if (i >= points.untimed && i < points.length) view.openPoint(i, "step");
}

function listenToKeys(view) {
  $("#chart").onkeydown = event => {
    if (event.ctrlKey || event.metaKey || event.altKey) return; // those are the browser's
    const sideways = direction => event.shiftKey ? view.move(direction / 2) : step(view, direction);
    const action = {
      "ArrowLeft": () => sideways(-1),
      "ArrowRight": () => sideways(+1),
      "+": () => view.zoom(1 / 2),
      "=": () => view.zoom(1 / 2),
      "-": () => view.zoom(2),
      "0": () => view.showAll(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
}
