// The system as boxes and links, shaded by utilisation. apps/cli/report/page/diagram.cpp describes
// it.

const idleToBusy = [[243, 247, 252], [166, 205, 230], [58, 137, 194], [10, 62, 125]];

class Drawing {
  static ruler = document.createElement('canvas').getContext('2d');

  static widthOf(text, weight = 400) {
    Drawing.ruler.font = `${weight} 12px ${typeface}`;
    return Drawing.ruler.measureText(text).width;
  }

  root = document.createElementNS('http://www.w3.org/2000/svg', 'svg');

  add(tag, attributes, text = '') {
    const made = document.createElementNS(this.root.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.textContent = text;
    this.root.append(made);
  }

  text(text, x, y, more) { this.add('text', {x, y, fill: ink, ...more}, text); }

  finish(width, height, title) {
    const attributes = {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      role: 'img',
      'aria-label': title,
      'font-family': typeface,
      'font-size': 12
    };
    for (const [name, value] of Object.entries(attributes)) this.root.setAttribute(name, value);
    return this.root;
  }
}

const nameOfPart = part => part.units > 1 ? `${part.label} ×${part.units}` : part.label;
const loadOfPart = part => `${(100 * part.utilization).toFixed(1)}%`;
const paintOfPart = part => ({
  fill: blend(idleToBusy, part.utilization).fill,
  stroke: part.bottleneck ? alarm : '#aab4c0',
  'stroke-width': part.bottleneck ? 3 : 0.75,
});

class Box {
  constructor({title, parts}) {
    Object.assign(this, {title, parts});
    const widths = parts.map(part => Drawing.widthOf(nameOfPart(part)) + 84);
    this.width = Math.max(Drawing.widthOf(title, 600) + 24, ...widths);
    this.height = parts.reduce((sum, part) => sum + Box.heightOf(part) + 5, 32);
  }

  static heightOf(part) { return part.moved ? 40 : 25; }

  draw(drawing, x, y, width) {
    drawing.add('rect', {x, y, width, height: this.height, rx: 6, fill: '#fff', stroke: faint});
    drawing.text(this.title, x + 9, y + 20, {'font-weight': 600});
    let top = y + 29;
    for (const part of this.parts) {
      const fill = blend(idleToBusy, part.utilization).text;
      drawing.add('rect', {
        x: x + 8,
        y: top,
        width: width - 16,
        height: Box.heightOf(part),
        rx: 3,
        ...paintOfPart(part)
      });
      drawing.text(nameOfPart(part), x + 15, top + 17, {fill});
      drawing.text(loadOfPart(part), x + width - 15, top + 17, {fill, 'text-anchor': 'end'});
      if (part.moved) drawing.text(part.moved, x + 15, top + 33, {fill, 'font-weight': 600});
      top += Box.heightOf(part) + 5;
    }
  }
}

class Links {
  constructor(parts, isUpright) {
    Object.assign(this, {parts, isUpright});
    const labels = parts.flatMap(part => [nameOfPart(part), Links.trafficOf(part)]);
    const widest = Math.max(...labels.map(label => Drawing.widthOf(label, 600)));
    this.width = isUpright ? parts.length * (widest + 32) : Math.max(widest + 16, 96);
    this.height = isUpright ? 62 : parts.length * 62;
  }

  static trafficOf(part) { return `${part.moved} · ${loadOfPart(part)}`; }

  /** An arrow's corners, as distances along and across it. */
  static outline(length, direction) {
    const end = (at, back, isHead) => isHead ?
        [[at + back, -5], [at + back, -10], [at, 0], [at + back, 10], [at + back, 5]] :
        [[at, -5], [at, 5]];
    return [
      ...end(2, 11, direction !== 'down'), ...end(length - 2, -11, direction !== 'up').reverse()
    ];
  }

  draw(drawing, x, y, width) {
    this.parts.forEach((part, index) => {
      const [left, top] = this.isUpright ?
          [
            x + 12 + index * width / this.parts.length + (this.parts.length === 1 ? width / 4 : 0),
            y
          ] :
          [x, y + 31 + 62 * index];
      const points = Links.outline(this.isUpright ? this.height : width, part.direction)
                         .map(
                             ([along, across]) => this.isUpright ? [left + across, top + along] :
                                                                   [left + along, top + across]);
      drawing.add(
          'polygon', {points: points.join(' '), 'stroke-linejoin': 'round', ...paintOfPart(part)});
      const [at, above, below] =
          this.isUpright ? [left + 15, top + 27, top + 43] : [left + width / 2, top - 13, top + 22];
      const anchor = {'text-anchor': this.isUpright ? 'start' : 'middle'};
      drawing.text(nameOfPart(part), at, above, {fill: faint, ...anchor});
      drawing.text(Links.trafficOf(part), at, below, {'font-weight': 600, ...anchor});
    });
  }
}

/** What joins two boxes that have no link of their own between them. */
class Joint {
  width = 20;
  height = 20;

  constructor(isUpright) { this.isUpright = isUpright; }

  draw(drawing, x, y, width) {
    drawing.add('path', {
      d: this.isUpright ? `M${x + width / 2} ${y}v20` : `M${x} ${y + 10}h20`,
      stroke: faint,
      'stroke-width': 2
    });
  }
}

const line = (drawing, d) =>
    drawing.add('path', {d, fill: 'none', stroke: faint, 'stroke-width': 2});
const sumOf = values => values.reduce((sum, value) => sum + value, 0);

/** A box with the link that leads to it, and the trees beyond it. Several hang from one trunk. */
class Tree {
  static gap = 14;

  constructor(part, isUpright, isRoot = true) {
    this.isUpright = isUpright;
    this.box = new Box(part);
    const link = part.link.length > 0 ? new Links(part.link, isUpright) : new Joint(isUpright);
    this.link = isRoot ? {width: 0, height: 0, draw() {}} : link;
    this.children = part.children.map(child => new Tree(child, isUpright, false));
    this.trunk = this.children.length > 1 ? 2 * Tree.gap : 0;
    const beyond = Math.max(0, ...this.children.map(child => child.width));
    const stacked = sumOf(this.children.map(child => child.height));
    const gaps = this.trunk > 0 ? Tree.gap * (this.children.length - (isUpright ? 0 : 1)) : 0;
    this.stacked = stacked + gaps;
    if (isUpright) {
      this.width = Math.max(this.link.width, this.box.width, this.trunk + beyond);
      this.height = this.link.height + this.box.height + this.stacked;
    } else {
      this.width = this.link.width + this.box.width + this.trunk + beyond;
      this.height = Math.max(this.link.height, this.box.height, this.stacked);
    }
  }

  drawAcross(drawing, x, y) {
    const middle = y + this.height / 2;
    this.link.draw(drawing, x, middle - this.link.height / 2, this.link.width);
    this.box.draw(drawing, x + this.link.width, middle - this.box.height / 2, this.box.width);
    const edge = x + this.link.width + this.box.width;
    let top = middle - this.stacked / 2;
    for (const child of this.children) {
      const half = this.trunk / 2;
      if (half > 0) line(drawing, `M${edge} ${middle}h${half}V${top + child.height / 2}h${half}`);
      child.drawAcross(drawing, edge + this.trunk, top);
      top += child.height + Tree.gap;
    }
  }

  drawDown(drawing, x, y, width) {
    this.link.draw(drawing, x, y, width);
    this.box.draw(drawing, x, y + this.link.height, width);
    const edge = y + this.link.height + this.box.height;
    let top = edge;
    for (const child of this.children) {
      if (this.trunk > 0) {
        top += Tree.gap;
        line(drawing, `M${x + this.trunk / 2} ${edge}V${top}H${x + width - this.trunk}`);
      }
      child.drawDown(drawing, x + this.trunk, top, width - this.trunk);
      top += child.height;
    }
  }
}

function drawKey(drawing, y) {
  drawing.text('0%', 2, y + 11, {fill: faint});
  for (let step = 0; step < 10; ++step) {
    drawing.add(
        'rect',
        {x: 26 + 8 * step, y, width: 8.5, height: 13, fill: blend(idleToBusy, step / 9).fill});
  }
  drawing.text('100% busy', 112, y + 11, {fill: faint});
  drawing.add(
      'rect',
      {x: 196, y, width: 20, height: 13, rx: 3, fill: 'none', stroke: alarm, 'stroke-width': 3});
  drawing.text('bottleneck', 223, y + 11, {fill: faint});
}

/** From left to right if that fits the `room` with little shrinking, and otherwise downwards. */
function layOut({title, trees}, room, showsTitle) {
  const widthOf = all => Math.max(...all.map(tree => tree.width));
  const isUpright = widthOf(trees.map(tree => new Tree(tree, false))) > 1.3 * room;
  const all = trees.map(tree => new Tree(tree, isUpright));
  const width = Math.ceil(Math.max(
      300, Math.min(room - 4, 380), showsTitle ? Drawing.widthOf(title, 600) : 0, widthOf(all)));
  const drawing = new Drawing();
  drawing.add('rect', {width: '100%', height: '100%', fill: '#fff'});
  if (showsTitle) drawing.text(title, 2, 16, {'font-weight': 600});
  let y = showsTitle ? 30 : 2;
  for (const tree of all) {
    if (isUpright) {
      tree.drawDown(drawing, 2, y, width);
    } else {
      tree.drawAcross(drawing, 2, y);
    }
    y += tree.height + Tree.gap;
  }
  drawKey(drawing, y);
  return drawing.finish(width + 4, y + 18, title);
}

function drawDiagram(parent, diagram) {
  const markup = () => new XMLSerializer().serializeToString(layOut(diagram, Infinity, true));
  const png = async () => {
    const image = element('img', {src: `data:image/svg+xml,${encodeURIComponent(markup())}`});
    await image.decode();
    const canvas = element(
        'canvas', {width: savedPixelRatio * image.width, height: savedPixelRatio * image.height});
    canvas.getContext('2d').drawImage(image, 0, 0, canvas.width, canvas.height);
    return new Promise(done => canvas.toBlob(done));
  };
  const figure =
      new Figure(parent, {svg: () => new Blob([markup()], {type: 'image/svg+xml'}), png}, true);
  const partsOf = tree => [...tree.link, ...tree.parts, ...tree.children.flatMap(partsOf)];
  figure.describe(
      diagram.title,
      () => [
          ['Component', 'Units', 'Utilisation', 'Bytes'],
          ...diagram.trees.flatMap(partsOf).map(
              part => [part.name, part.units, part.utilization, part.bytes]),
  ]);
  const redraw = () => figure.plot.replaceChildren(layOut(diagram, parent.clientWidth, false));
  redraw();
  for (const event of ['resize', 'relayout']) addEventListener(event, redraw);
}
