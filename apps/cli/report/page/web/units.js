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

function shortened(text, longest = 34) {
  return text.length <= longest ? text :
                                  `${text.slice(0, longest / 2 - 1)}…${text.slice(-longest / 2)}`;
}
