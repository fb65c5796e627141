// The frame of a figure: its caption, its controls, and the buttons that save it.

const typeface = 'system-ui, "Segoe UI", Helvetica, Arial, sans-serif';
// About 300 dots an inch.
const savedPixelRatio = 3;

Chart.defaults.font.family = typeface;
Chart.defaults.color = ink;
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Object.assign(
    Chart.defaults.plugins.legend.labels,
    {boxWidth: 12, boxHeight: 12, sort: (a, b) => a.datasetIndex - b.datasetIndex});
Chart.defaults.plugins.legend.position = 'bottom';

/** Children that are strings become text, and never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A list from which one is chosen, by its index. */
function chooser(label, names, chosen, choose) {
  // Or else the Back button would restore the last choice, beside a chart that is drawn afresh.
  const list = element('select', {autocomplete: 'off', onchange: () => choose(list.selectedIndex)});
  for (const name of names) list.append(element('option', {}, name));
  list.selectedIndex = chosen;
  return element('label', {}, label, list);
}

/** The keyboard stays with the list of the same name. */
function replaceChoosers(controls, choosers) {
  const nameOf = label => label?.firstChild.data;
  const focused =
      nameOf([...controls.children].find(label => label.contains(document.activeElement)));
  controls.replaceChildren(...choosers);
  choosers.find(label => nameOf(label) === focused)?.lastChild.focus();
}

/** As in results.csv, text that a spreadsheet would take for a formula gets an apostrophe. */
function csvCell(value) {
  if (typeof value !== 'string') return value ?? '';
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return /[,;"\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

class Figure {
  /** `savers` has a function for each kind of file, which gives a Blob or a promise of one. */
  constructor(parent, savers, isWide) {
    this.caption = element('span', {});
    this.controls = element('div', {className: 'controls'});
    this.plot = element('div', {className: 'plot'});
    const buttons = Object.entries({...savers, csv: () => this.csv()}).map(([extension, make]) => {
      const onclick = async () => this.save(await make(), extension);
      return element(
          'button', {onclick, title: `Save as ${extension.toUpperCase()}`},
          extension.toUpperCase());
    });
    const heading = element('figcaption', {}, this.caption, ...buttons);
    parent.append(
        element('figure', {className: isWide ? 'wide' : ''}, heading, this.controls, this.plot));
  }

  /** `rows` gives the data as a table, with its headings first. */
  describe(title, rows) {
    this.caption.textContent = title;
    this.rows = rows;
  }

  // Spreadsheets need the byte-order mark to read UTF-8.
  csv() {
    const text = this.rows().map(row => row.map(csvCell).join(',') + '\n').join('');
    return new Blob([/[^\0-\x7f]/.test(text) ? '\ufeff' : '', text], {type: 'text/csv'});
  }

  save(blob, extension) {
    const name = this.caption.textContent.toLowerCase().match(/[a-z0-9]+/g).join('-').slice(0, 80);
    element('a', {href: URL.createObjectURL(blob), download: `${name}.${extension}`}).click();
  }
}

class ChartFigure extends Figure {
  constructor(parent, isWide = false) { super(parent, {png: () => this.png()}, isWide); }

  /** `configure` gives a new Chart.js configuration each time, because a chart keeps its own. */
  draw({title, height = 320, rows, configure}) {
    this.describe(title, rows);
    this.configure = configure;
    this.chart?.destroy();
    const canvas = element('canvas', {role: 'img', ariaLabel: title});
    this.plot.style.height = `${height}px`;
    this.plot.replaceChildren(canvas);
    this.chart = new Chart(canvas, configure());
  }

  /** Drawn again, on white and with its title, and no narrower for being on a phone. */
  png() {
    const [width, height] = [Math.max(this.chart.width, 640), this.chart.height + 36];
    const config = this.configure();
    config.data.datasets.forEach((set, index) => {
      set.hidden = !this.chart.isDatasetVisible(index);
    });
    Object.assign(config.options, {responsive: false, devicePixelRatio: savedPixelRatio});
    config.options.plugins.title = {display: true, text: this.caption.textContent};
    const paper = {
      id: 'paper',
      beforeDraw({ctx}) {
        ctx.fillStyle = '#fff';
        ctx.fillRect(0, 0, width, height);
      },
    };
    config.plugins = [paper, ...config.plugins ?? []];
    const copy = new Chart(element('canvas', {width, height}), config);
    return new Promise(done => copy.canvas.toBlob(done)).finally(() => copy.destroy());
  }
}
