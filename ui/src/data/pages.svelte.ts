// A table's rows, fetched a page at a time as they come into view.
import { SvelteMap } from 'svelte/reactivity';
import { tableRows } from '../api/data';
import { describe, latest } from '../app';

export type Cells = (string | null)[];

const PAGE_ROWS = 200;
const MOST_PAGES = 50;
const pageOf = (row: number) => Math.floor(row / PAGE_ROWS);

export class Pages {
  /** Nothing until the first page is here. */
  total = $state<number>();
  /** What the rows on screen were found by. */
  wanted = $state('');
  problem = $state<string | null>(null);
  readonly #pages = new SvelteMap<number, Cells[]>();
  #inView: [first: number, last: number] = [0, 0];
  /** Set while the pages that are held are out of date. They stay on screen until the new ones are here. */
  #renewal: { wanted: string } | null = null;

  constructor(readonly table: string) {}

  row(index: number) {
    return this.#pages.get(pageOf(index))?.[index % PAGE_ROWS];
  }

  show(first: number, last: number) {
    this.#inView = [first, last];
    void this.#fetch();
  }

  renew(wanted: string) {
    this.#renewal = { wanted };
    return this.#fetch();
  }

  readonly #fetch = latest(async () => {
    const renewal = this.#renewal;
    this.#renewal = null;
    const wanted = renewal?.wanted ?? this.wanted;
    const numbers = this.#inView.map(pageOf).filter((page, at, all) => all.indexOf(page) === at);
    const lacking = numbers.filter((page) => renewal || !this.#pages.has(page));
    try {
      const fetched = await Promise.all(
        lacking.map((page) => tableRows(this.table, wanted, page * PAGE_ROWS, PAGE_ROWS)),
      );
      for (const page of [...this.#pages.keys()])
        if (renewal || (this.#pages.size > MOST_PAGES && !numbers.includes(page))) this.#pages.delete(page);
      fetched.forEach(({ rows, total }, at) => {
        this.#pages.set(lacking[at] ?? 0, rows);
        this.total = total;
      });
      [this.wanted, this.problem] = [wanted, null];
    } catch (error) {
      this.problem = describe(error);
    }
  });
}
