// Copies the picture with the words and the strokes that lie over it, for videos and exports.

/** @import { Captions } from "#types" */

/** A drawing's points are in the largest centred frame of this shape, which the camera keeps in view. */
export const ASPECT = 1.55;

/** As in the style sheets. */
const COLOURS = { source: "#ff9a3c", ghost: "#8fb8f5", selected: "#ffd24a", actor: "#9aa1b0" };
const [TEXT, BACKING, STROKE] = ["#e4e6eb", "#16181dd8", "#ff4f6d"];
const HEAT = ["#4a4f65", "#e75038", "#fff389"];

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number[]} at
 * @param {number} share How much of its width lies left of there.
 */
function write(pen, text, [x, y], share, colour = TEXT) {
  const [{ width }, height] = [pen.measureText(text), pen.canvas.height / 34];
  pen.fillStyle = BACKING;
  pen.fillRect(x - share * width - 4, y - height / 2, width + 8, height);
  pen.fillStyle = colour;
  pen.fillText(text, x - share * width, y);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Captions} captions
 */
function writeCaptions(pen, { labels, legend }) {
  const { width, height } = pen.canvas;
  const gap = height / 36;
  for (const {
    kind,
    at: [x, y],
    text,
  } of labels) {
    const colour = COLOURS[/** @type {keyof typeof COLOURS} */ (kind)];
    const side = kind === "slide-left" ? -1 : Number(kind === "slide-right" || kind === "selected");
    write(pen, text, [x + side * gap, y], (1 - side) / 2, colour);
    if (kind !== "selected") continue;
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2 }).beginPath();
    pen.arc(x, y, 0.55 * gap, 0, 2 * Math.PI);
    pen.stroke();
  }
  if (!legend) return;
  const [y, right] = [height - gap, width - 2 * gap - pen.measureText(legend.high).width];
  const scale = pen.createLinearGradient(right - 6 * gap, 0, right, 0);
  for (const [at, colour] of HEAT.entries()) scale.addColorStop(at / 2, colour);
  pen.fillStyle = scale;
  pen.fillRect(right - 6 * gap, y - gap / 4, 6 * gap, gap / 2);
  write(pen, legend.low, [right - 6.5 * gap, y], 1);
  write(pen, legend.high, [right + gap / 2, y], 0);
}

/**
 * A canvas can be copied only just after it is drawn.
 * @param {HTMLCanvasElement} picture
 * @param {HTMLCanvasElement} copy
 * @param {{captions?: Captions | null, drawing?: number[][][], title?: string}} over
 */
export function copyPicture(picture, copy, { captions, drawing = [], title }) {
  const pen = copy.getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("This browser cannot copy the picture.");
  const { width, height } = copy;
  pen.drawImage(picture, 0, 0);
  Object.assign(pen, { font: `${height / 45}px system-ui, sans-serif`, textBaseline: "middle" });
  if (captions) writeCaptions(pen, captions);
  if (title) write(pen, title, [height / 36, height - height / 36], 0);
  const unit = Math.min(height, width / ASPECT) / 2;
  Object.assign(pen, {
    strokeStyle: STROKE,
    lineWidth: 0.014 * unit,
    lineCap: "round",
    lineJoin: "round",
  });
  for (const stroke of drawing) {
    pen.beginPath();
    for (const [x, y] of stroke) pen.lineTo(width / 2 + x * unit, height / 2 + y * unit);
    pen.stroke();
  }
  return copy;
}
