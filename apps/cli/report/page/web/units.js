// Numbers with their units, and labels.

function prefixFor(value, unit) {
  if (['', '%', '×'].includes(unit) || !(Math.abs(value) > 0)) return {scale: 1, unit};
  // Nobody thinks in kiloseconds.
  const highest = unit === 's' ? 0 : 4;
  const step =
      Math.min(Math.max(Math.floor(Math.log10(Math.abs(value) * 1.00005) / 3), -4), highest);
  return {scale: 1000 ** step, unit: ['p', 'n', 'µ', 'm', '', 'k', 'M', 'G', 'T'][step + 4] + unit};
}

function rounded(value, digits) { return String(Number(value.toPrecision(digits))); }

function withUnit(value, unit, digits = 4) {
  const prefix = prefixFor(value, unit);
  return rounded(value / prefix.scale, digits) + (['', '%', '×'].includes(unit) ? '' : ' ') +
      prefix.unit;
}

function headingOf(quantity, unit = quantity.unit) {
  return unit ? `${quantity.name} (${unit})` : quantity.name;
}

/** Of at most `longest` characters each, and different wherever the names are. */
function labelsFor(names, longest = 34) {
  const cut = text => text.length <= longest ?
      text :
      `${text.slice(0, longest / 2 - 1)}…${text.slice(-longest / 2)}`;
  const whereAlike = (labels, relabel) => {
    const owners = new Map(labels.map(label => [label, new Set()]));
    labels.forEach((label, index) => owners.get(label).add(names[index]));
    return labels.map(
        (label, index) => owners.get(label).size === 1 ?
            label :
            relabel(names[index], [...owners.get(label)], index));
  };
  // The part where it differs from the name that begins most like it.
  const telling = (name, rivals) => {
    const shared = other => name.split('').findIndex((letter, at) => letter !== other[at]);
    const from = Math.max(extent(rivals.map(shared))[1] - longest / 2, 0);
    return `…${name.slice(from, from + longest - 2)}…`;
  };
  const numbered = (name, _, index) => `${index + 1}: ${name}`.slice(0, longest - 1) + '…';
  return whereAlike(whereAlike(names.map(cut), telling), numbered);
}
