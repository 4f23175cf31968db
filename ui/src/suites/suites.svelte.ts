// The batch that is running, and the results and the grid's file on show.
import {
  acceptChanges,
  batchRequest,
  estimateSuite,
  gridResults,
  isBatchStale,
  listBatches,
  onSuiteProgress,
  readGrid,
  runSuite,
  stopSuite,
} from '../api/suites';
import type {
  GridFile,
  GridResults,
  GridRow,
  GridTotals,
  SuiteChoices,
  SuiteProgress,
  SuiteRequest,
  SuiteSubject,
  TestBatchInfo,
} from '../api/types';
import { describe, failedWith, latest, layout, remembered, say, t, workspace } from '../app';
import { ask, openDialog } from '../kit';
import { drafts } from './grid/draft.svelte';

export const isComparison = (info: TestBatchInfo) => info.sides.length > 1 || info.sides.some(({ key }) => key);

const pace = remembered('tests.pace', { repeat: 1, passRate: 1, concurrency: 4 });

class Suites {
  /** From the request until the batch has ended. */
  busy = $state(false);
  progress = $state.raw<SuiteProgress | null>(null);
  /** The batch on show. */
  shown = $state.raw<TestBatchInfo | null>(null);
  /** The file whose columns are on show. A test run has none, nor has an earlier run of a grid. */
  grid = $state.raw<GridFile | null>(null);
  /** The file on show can no longer be read. */
  unreadable = $state.raw<{ file: string; reason: string } | null>(null);
  rows = $state.raw<GridRow[]>([]);
  totals = $state.raw<GridTotals[]>([]);
  /** What resuming the batch on show would make up. */
  unfinished = $state<'runs' | 'verdicts' | null>(null);
  isStale = $state(false);
  /** Goes up when a cell on show may have got another result. */
  edition = $state(0);
  batches = $state.raw<TestBatchInfo[]>([]);
  /** False once the workspace is known to have no scenario file. */
  hasScenarios = $state(true);
  /** Of a test run. */
  unpassed = $derived(
    this.shown && isComparison(this.shown) ? [] : this.rows.filter((row) => row.agreement !== 'passed'),
  );
  /** The ids of the cases on show that have a change to accept. */
  changed = $derived(this.unpassed.filter((row) => row.acceptable).map((row) => row.case));
  /** Live calls are chosen anew for each workspace and each start, so that none is made by habit. */
  #live = $state({ model: false, endpoints: false });
  #root: string | undefined;
  #file: string | null = null;
  /** Goes up when something else is to be shown, so that a late answer about the last is dropped. */
  #turn = 0;

  get choices(): SuiteChoices {
    return { ...pace.value, ...this.#live };
  }

  set choices({ model, endpoints, ...rest }: SuiteChoices) {
    this.#live = { model, endpoints };
    pace.value = rest;
  }

  /** The grid that was last worked on in this workspace. */
  get lastGrid() {
    return this.#lastGrid.value;
  }

  get #lastGrid() {
    return remembered<string | null>(`grid.last.${workspace.current?.root}`, null);
  }

  /** Forgets what belonged to another workspace. */
  async follow(root: string | undefined) {
    if (root === this.#root) return;
    [this.#root, this.batches] = [root, []];
    this.#leaveGrid();
    this.#take(null);
    drafts.close();
    this.#live = { model: false, endpoints: false };
    if (this.busy) await stopSuite();
  }

  /** Rereads the history, to which the command line may have added, and shows the latest run if none is. */
  async reload() {
    if (!workspace.current) return;
    this.batches = await listBatches();
    if (this.#file) return this.reloadGrid();
    if (this.busy || this.batches.some(({ id }) => id === this.shown?.id)) return;
    const [last] = this.batches;
    if (last) await this.show(last);
    else this.#take(null);
  }

  /** The latest run of a grid comes with its file, so that its columns can be edited. */
  async show(batch: TestBatchInfo) {
    const turn = ++this.#turn;
    const grid = isComparison(batch) ? await readGrid(batch.title).catch(() => null) : null;
    const own = grid?.batch === batch.id ? grid : null;
    const results = await gridResults(batch.id, own && keysOf(own));
    if (turn !== this.#turn) return;
    this.#leaveGrid();
    this.#take(results);
    [this.#file, this.grid] = [own?.file ?? null, own];
    await this.reloadGrid();
  }

  /** While another batch is running, that stays on show. */
  async openGrid(file: string) {
    this.#lastGrid.value = file;
    layout.show('tests');
    if (this.progress && this.progress.info.title !== file) return;
    this.#turn++;
    this.#file = file;
    await this.reloadGrid();
  }

  /** Follows the file on show, and reads its results again only if its run or its columns are others. */
  reloadGrid = latest(async () => {
    const [file, turn] = [this.#file, this.#turn];
    if (!file) return;
    try {
      const grid = await readGrid(file);
      const keys = keysOf(grid);
      const isSame = grid.batch === this.shown?.id && this.grid && String(keysOf(this.grid)) === String(keys);
      const keepsResults = isSame || this.progress !== null;
      const results = keepsResults || grid.batch === null ? null : await gridResults(grid.batch, keys);
      if (turn !== this.#turn) return;
      if (!keepsResults) this.#take(results);
      [this.grid, this.unreadable] = [grid, null];
      const isStale = grid.batch !== null && (await isBatchStale(grid.batch));
      if (turn === this.#turn) this.isStale = isStale === true;
    } catch (error) {
      if (turn !== this.#turn) return;
      if (this.grid?.file !== file) this.#take((this.grid = null));
      this.unreadable = { file, reason: describe(error) };
    }
  });

  async runGrid() {
    if (this.#file) await this.run({ kind: 'savedComparison', file: this.#file });
  }

  #leaveGrid() {
    this.#turn++;
    [this.#file, this.grid, this.unreadable, this.isStale] = [null, null, null, false];
  }

  #take(results: GridResults | null) {
    [this.shown, this.rows, this.totals] = [results?.info ?? null, results?.rows ?? [], results?.totals ?? []];
    this.unfinished = results?.isUnfinished ? (results.lacksOnlyVerdicts ? 'verdicts' : 'runs') : null;
    this.edition++;
  }

  run(subject: SuiteSubject, { updateSnapshots = false, ...choices }: Partial<SuiteChoices> & Updating = {}) {
    return this.#start({ subject, choices: { ...this.choices, ...choices }, updateSnapshots, toolbar: null }, null);
  }

  async again(batch: number, { resume, askAgain = false }: { resume: boolean; askAgain?: boolean }) {
    const request = await batchRequest(batch, null);
    await this.#start(resume ? request : { ...request, askAgain }, resume ? batch : null);
  }

  /** Runs some of the cases on show as they ran then. If that cannot be done, it says why, and offers today's options. */
  async rerun(ids: string[]) {
    if (!this.shown) return;
    try {
      await this.#start(await batchRequest(this.shown.id, ids), null);
    } catch (error) {
      if (!failedWith(error, 'not-repeatable')) throw error;
      const label = t('用现在的选项运行', 'Run with the current options');
      const title = t('无法按原样重跑', 'It cannot be rerun as it was');
      const choices = [{ value: 'current', label }];
      if (await ask({ title, message: say(error.fault.message), choices })) await this.run({ kind: 'cases', ids });
    }
  }

  /** The cases get their new results in their places, among the others. */
  async accept(ids: string[]) {
    const batch = this.shown;
    if (this.busy || !batch) return;
    this.busy = true;
    try {
      const acceptance = await acceptChanges(batch.id, ids);
      this.batches = await listBatches();
      await this.show(batch);
      return acceptance;
    } finally {
      this.busy = false;
    }
  }

  stop = stopSuite;

  /** `resume` is the batch to go on with. */
  async #start(request: SuiteRequest, resume: number | null) {
    if (this.busy || !(await workspace.ensureProfile())) return;
    const root = this.#root;
    const unlisten = onSuiteProgress((progress) => root === this.#root && this.#advance(progress));
    this.busy = true;
    try {
      if (!(await confirmLive(request, resume))) return;
      const id = await runSuite(request, resume);
      unlisten();
      this.batches = await listBatches();
      const info = this.batches.find((batch) => batch.id === id);
      if (!info) return;
      await this.show(info);
      // A short batch may end before its first report has arrived.
      if (!this.progress) layout.show('tests');
    } finally {
      unlisten();
      [this.busy, this.progress] = [false, null];
    }
  }

  #advance(progress: SuiteProgress) {
    const { info, rows, totals } = progress;
    const isFirst = this.progress === null;
    this.progress = progress;
    if (isFirst) {
      this.#turn++;
      if (this.#file !== info.title) this.#leaveGrid();
      this.#take({ info, totals, rows: [], isUnfinished: false, lacksOnlyVerdicts: false });
      layout.show('tests');
    }
    this.totals = totals;
    if (rows.length > 0) this.rows = this.rows.concat(rows).sort((a, b) => a.order - b.order);
  }
}

const keysOf = (grid: GridFile) => grid.columns.map(({ key }) => key);

interface Updating {
  updateSnapshots?: boolean;
}

async function confirmLive(request: SuiteRequest, resume: number | null) {
  const estimate = await estimateSuite(request, resume);
  return !estimate || openDialog((await import('./EstimateDialog.svelte')).default, { estimate });
}

export const suites = new Suites();
