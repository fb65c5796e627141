// Draws each figure that the page describes.

const drawers = {
  bars: drawBars,
  lines: drawLines,
  diagram: drawDiagram,
  claims: drawClaims,
  tornado: drawTornado,
  sweep: drawSweep
};

for (const script of document.querySelectorAll('.figures > script')) {
  const description = JSON.parse(script.textContent);
  drawers[description.type](script.parentNode, description);
}

function fitFigures() {
  for (const chart of Object.values(Chart.instances)) chart.resize();
  dispatchEvent(new Event('relayout'));
}

// A chart was sized when it had its row to itself.
fitFigures();

// No script runs while a browser lays out its pages, so the figures take the paper's width before.
for (const event of ['beforeprint', 'afterprint']) {
  addEventListener(event, () => {
    document.body.classList.toggle('paper', event === 'beforeprint');
    fitFigures();
  });
}
