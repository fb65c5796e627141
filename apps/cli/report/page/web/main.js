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
// A chart was sized when it had its row to itself.
for (const chart of Object.values(Chart.instances)) chart.resize();
