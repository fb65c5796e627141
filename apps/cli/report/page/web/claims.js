// Published beside simulated. apps/cli/report/page/claims_page.cpp describes it.

/** Each row is scaled to its published figure, or to the middle of its published range. */
function drawClaims(parent, {title, claims}) {
  const tolerance = 0.2;
  const rows = claims.map(claim => {
    const middle = claim.published.reduce((sum, value) => sum + value) / claim.published.length;
    const [published, simulated] =
        [claim.published, claim.simulated].map(list => list.map(value => value / middle));
    const [least, most] = extent(published);
    return {
      claim,
      least,
      most,
      simulated: simulated.filter(ratio => ratio > 0 && ratio < Infinity)
    };
  });
  const kinds = [
    {
      label: 'Predicted, holds',
      colour: palette[0],
      fill: palette[0],
      has: claim => claim.holds && claim.role === 'predicted'
    },
    {
      label: 'Implied',
      colour: palette[0],
      fill: '#c5d3e3',
      pointStyle: 'triangle',
      has: claim => claim.holds && claim.role === 'implied'
    },
    {
      label: 'Fitted',
      colour: palette[0],
      fill: '#fff',
      has: claim => claim.holds && claim.role === 'fitted'
    },
    {
      label: 'Misses',
      colour: alarm,
      fill: alarm,
      pointStyle: 'rectRot',
      has: claim => !claim.holds
    },
  ].filter(kind => claims.some(kind.has));
  const bands = {
    id: 'bands',
    beforeDatasetsDraw({ctx, scales}) {
      const bar = (row, from, to, thickness, colour) => {
        const [left, right] = [from, to].map(ratio => scales.x.getPixelForValue(ratio));
        ctx.fillStyle = colour;
        ctx.fillRect(
            left - 1, scales.y.getPixelForValue(row) - thickness / 2, right - left + 2, thickness);
      };
      rows.forEach(({claim, least, most, simulated}, row) => {
        bar(row, least * (1 - tolerance), most * (1 + tolerance), 15, '#e3e9f0');
        bar(row, least, most, 15, least === most ? faint : '#b9c3cf');
        if (simulated.length > 1)
          bar(row, ...extent(simulated), 2, claim.holds ? palette[0] : alarm);
      });
    },
  };
  const inWords = numbers =>
      numbers.map(value => value === null ? 'none' : rounded(value, 4)).join(' to ');
  const ratios = [
    0.55, 1.8,
    ...rows.flatMap(
        row => [row.least * (1 - tolerance), row.most * (1 + tolerance), ...row.simulated])
  ];
  const ids = claims.map(claim => claim.id);
  new ChartFigure(parent, true).draw({
    title: `${title}; the pale band is within 20%`,
    height: 100 + 21 * rows.length,
    rows: () => [
        [
          'Claim', 'Figure', 'Published', 'Published, upper end', 'Simulated',
          'Simulated, upper end', 'Role', 'Holds'
        ],
        ...claims.map(
            ({id, figure, published, simulated, role, holds}) =>
                [id, figure, published[0], published[1], simulated[0], simulated[1], role, holds]),
  ],
    configure: () => ({
      type: 'scatter',
      data: {
        datasets: kinds.map(
            ({label, colour, fill, pointStyle, has}) => ({
              label,
              pointStyle,
              borderColor: colour,
              backgroundColor: fill,
              borderWidth: 2,
              pointRadius: 4.5,
              data: rows.flatMap(
                  ({claim, simulated}, y) => has(claim) ? simulated.map(x => ({x, y})) : []),
            })),
      },
      options: {
        parsing: false,
        scales: {
          x: logAxis({name: 'Ratio', unit: '×'}, ratios),
          y: rowAxis(ids, {type: 'category', labels: ids, offset: true}),
        },
        plugins: {
          legend: {labels: {usePointStyle: true, boxHeight: 8}},
          tooltip: {
            callbacks: {
              title: ([item]) => claims[item.raw.y].figure,
              label: ({raw}) => `published ${inWords(claims[raw.y].published)}, simulated ${
                  inWords(claims[raw.y].simulated)}`,
            },
          },
        },
      },
      plugins: [bands],
    }),
  });
}
