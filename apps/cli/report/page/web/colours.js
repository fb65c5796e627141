// The colours of the figures, and the marks that tell curves apart without them.

const ink = '#1b2430';
const faint = '#56616f';
const rule = '#e4e8ed';
const alarm = '#d55e00';
// Okabe and Ito's colours, which stay apart under colour blindness.
const palette = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', alarm, '#f0e442', ink];
// A name has the same colour in every chart.
const namedColours = new Map([
  ['host', palette[0]],
  ['controller', palette[1]],
  ['coproc', palette[2]],
  ['drive', palette[3]],
  ['alone', faint],
  ['Limit', alarm],
  ['Best', alarm],
  ['Qualifies', palette[0]],
  ['Does not qualify', '#c5ccd5'],
  ['Compute', '#3b4a8c'],
  ['I/O', '#56b4e9'],
  ['Communication', '#cc79a7'],
  ['Idle', '#c5ccd5'],
  ['Active', '#3b4a8c'],
  ['Host', '#3b4a8c'],
  ['Drives', '#56b4e9'],
  ['Network', '#cc79a7'],
  ['Buffer nodes', '#7fc9a9'],
]);
const greys = ['#d5dae1', '#a9b2bd', '#eceff3', '#8d97a4'];
const darkToLight = [[49, 35, 102], [44, 100, 142], [33, 158, 137], [116, 204, 91], [250, 230, 60]];

function colourOf(name, index) { return namedColours.get(name) ?? palette[index % palette.length]; }

/** A shape and a dash for a curve, so that it shows under another, and in black and white. */
function markOf(index, hasPoints = true) {
  return {
    pointStyle: ['circle', 'triangle', 'rect', 'rectRot'][index % 4],
    pointRadius: hasPoints ? [3.5, 4.5, 5, 5][index % 4] : 0,
    borderDash: [[], [7, 4], [], [2, 3]][index % 4],
  };
}

/** The colour at a share, from 0 to 1, of the way through some [red, green, blue] stops. */
function blend(stops, share) {
  const place = Math.min(Math.max(share, 0), 1) * (stops.length - 1);
  const below = Math.min(Math.floor(place), stops.length - 2);
  const mix = (from, channel) => from + (stops[below + 1][channel] - from) * (place - below);
  const [red, green, blue] = stops[below].map(mix).map(Math.round);
  return {
    fill: `rgb(${red},${green},${blue})`,
    text: 3 * red + 6 * green + blue > 1350 ? ink : '#fff'
  };
}
