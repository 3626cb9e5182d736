// A scrolling list that holds only the rows in sight, so its length costs nothing.
import { fill, html } from "./dom.js";

const SPARE_ROWS = 20;

export class Rows {
  count = 0;
  first = 0;
  last = 0;
  /** @type {(index: number) => HTMLElement} */
  draw = () => html("div");

  /**
   * @param {HTMLElement} frame
   * @param {number} height of every row, in pixels
   */
  constructor(frame, height) {
    this.frame = frame;
    this.height = height;
    this.content = html("div", { style: `--row:${height}px` });
    frame.append(this.content);
    frame.addEventListener("scroll", () => this.follow());
    new ResizeObserver(() => this.follow()).observe(frame);
  }

  /**
   * @param {number} count
   * @param {(index: number) => HTMLElement} draw
   * @param {number} wanted the row to bring into sight
   */
  show(count, draw, wanted) {
    const hadFocus = this.content.contains(document.activeElement);
    this.count = count;
    this.draw = draw;
    this.content.style.paddingTop = "0";
    this.content.style.height = `${count * this.height}px`;
    const top = Math.max(wanted, 0) * this.height;
    const { scrollTop, clientHeight } = this.frame;
    if (top < scrollTop || top + this.height > scrollTop + clientHeight) {
      this.frame.scrollTop = top - clientHeight / 3;
    }
    this.paint();
    const current = this.content.querySelector("a[aria-current]");
    if (hadFocus && current instanceof HTMLElement) current.focus({ preventScroll: true });
  }

  /** @param {number} spare */
  range(spare) {
    const { scrollTop, clientHeight } = this.frame;
    const last = Math.ceil((scrollTop + clientHeight) / this.height) + spare;
    return [Math.max(Math.floor(scrollTop / this.height) - spare, 0), Math.min(last, this.count)];
  }

  follow() {
    const [first, last] = this.range(0);
    if (first < this.first || last > this.last) this.paint();
  }

  paint() {
    [this.first, this.last] = this.range(SPARE_ROWS);
    this.content.style.paddingTop = `${this.first * this.height}px`;
    const length = this.last - this.first;
    fill(
      this.content,
      Array.from({ length }, (_, index) => this.draw(this.first + index)),
    );
  }
}
