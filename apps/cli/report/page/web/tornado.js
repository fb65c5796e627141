// What halving and doubling each parameter does. apps/cli/report/page/findings_page.cpp describes
// it.

function drawTornado(parent, {title, measure, parameters}) {
  const variants = [
    {name: 'halved', label: 'Halved', colour: '#56b4e9'},
    {name: 'doubled', label: 'Doubled', colour: '#3b4a8c'},
  ];
  const ratios = parameters.flatMap(each => variants.map(({name}) => each[name]?.ratio));
  const [least, most] = extent(ratios.filter(ratio => ratio > 0));
  const reach = Math.max(most, 1 / least, 1.5) * 1.3;
  const labels =
      parameters.map(({key, source}) => ['assumed', 'fitted'].includes(source) ? `${key} †` : key);
  // A bar has its ratio at its end, and the new best placement at its foot.
  const notes = {
    id: 'notes',
    afterDatasetsDraw(chart) {
      const {ctx, scales, chartArea} = chart;
      const foot = scales.x.getPixelForValue(1);
      ctx.fillStyle = faint;
      ctx.fillRect(foot - 0.5, chartArea.top, 1, chartArea.height);
      variants.forEach(({name}, set) => {
        if (!chart.isDatasetVisible(set)) return;
        parameters.forEach(({[name]: {ratio, instead} = {}}, row) => {
          if (!(ratio > 0)) return;
          const {y} = chart.getDatasetMeta(set).data[row];
          const beside = (text, x, side, colour) => write(
              ctx, text, x + 4 * side, y, {align: side > 0 ? 'left' : 'right', colour, size: 11});
          const side = ratio < 1 ? -1 : 1;
          if (Math.abs(ratio - 1) >= 0.005)
            beside(`${ratio.toFixed(2)}×`, scales.x.getPixelForValue(ratio), side, ink);
          if (instead) beside(`${instead} wins`, foot, -side, alarm);
        });
      });
    },
  };
  new ChartFigure(parent, true).draw({
    title: labels.some(label => label.endsWith('†')) ? `${title}; † is assumed or fitted` : title,
    height: 96 + 34 * parameters.length,
    rows: () => [
        ['Key', 'Source', ...variants.flatMap(({label}) => [label, `${label}: best instead`])],
        ...parameters.map(
            each =>
                [each.key, each.source,
                 ...variants.flatMap(({name}) => [each[name]?.ratio, each[name]?.instead])]),
  ],
    configure: () => ({
      type: 'bar',
      data: {
        labels,
        datasets: variants.map(({name, label, colour}) => ({
                                 label,
                                 backgroundColor: colour,
                                 barPercentage: 1,
                                 data: parameters.map(each => [1, each[name]?.ratio ?? 1]),
                               })),
      },
      options: {
        indexAxis: 'y',
        layout: {padding: {right: 16}},
        scales: {
          x: logAxis({name: `${measure} over that as given`, unit: '×'}, [1 / reach, reach]),
          y: rowAxis(labels),
        },
        plugins: {
          tooltip:
              {callbacks: {label: item => `${item.dataset.label}: ${withUnit(item.raw[1], '×')}`}}
        },
      },
      plugins: [notes],
    }),
  });
}
