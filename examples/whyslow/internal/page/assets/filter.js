// Which points match the filters.

// The filters that ask for one name, each a field of a shape.
const NAME_FILTERS = ["client", "user", "resource", "verb", "member"];
const FILTERS = [...NAME_FILTERS, "kind", "text"];

// matching returns a flag for each point.
function matching(points, filters) {
  const fits = shape => !shape.unlisted &&
    (!filters.kind || KINDS[shape.kind].name === filters.kind) &&
    NAME_FILTERS.every(name => !filters[name] || shape[name] === filters[name]);
  const shapeFits = Uint8Array.from(points.shapes, fits);
  const flags = new Uint8Array(points.length);
  for (let i = 0; i < points.length; i++) flags[i] = shapeFits[points.shapeNumber[i]];
  for (const word of filters.text.split(/\s+/).filter(Boolean)) keepContaining(points, flags, word);
  return flags;
}

// keepContaining clears the flag of each point that has word nowhere: not in its
// title, its names, its object or its lines. Case does not matter.
function keepContaining(points, flags, word) {
  const pattern = new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const inShape = Uint8Array.from(points.shapes, shape => pattern.test([
    shape.before, shape.after, points.sources[shape.source].path, points.lanes[shape.lane].program,
    ...NAME_FILTERS.map(name => shape[name]),
  ].join("\n")));
  const inObject = Uint8Array.from(points.objects, object => pattern.test(object));
  const couldBeDuration = /^\d[\d.dhms]*,?$/.test(word);
  for (let i = 0; i < points.length; i++) {
    if (!flags[i] || inShape[points.shapeNumber[i]] || inObject[points.objectNumber[i]]) continue;
    const inLines = points.details.get(i)?.records?.some(record => pattern.test(record.text));
    flags[i] = inLines || couldBeDuration && pattern.test(points.title(i)) ? 1 : 0;
  }
}
