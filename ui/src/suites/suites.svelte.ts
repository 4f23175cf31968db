// The batch that is running, and the results on show.
import {
  acceptChanges,
  batchRequest,
  estimateSuite,
  listBatches,
  onSuiteProgress,
  runSuite,
  stopSuite,
  testResults,
} from '../api/suites';
import type { SuiteChoices, SuiteProgress, SuiteRequest, SuiteSubject, TestBatchInfo, TestRow } from '../api/types';
import { failedWith, layout, remembered, say, t, workspace } from '../app';
import { ask, openDialog } from '../kit';

export const isComparison = (info: TestBatchInfo) => info.sides.length > 1;

const pace = remembered('tests.pace', { repeat: 1, passRate: 1, concurrency: 4 });

class Suites {
  /** From the request until the batch has ended. */
  busy = $state(false);
  progress = $state.raw<SuiteProgress | null>(null);
  /** The test run in the grid. */
  shown = $state.raw<TestBatchInfo | null>(null);
  /** The grid in hand. */
  file = $state<string | null>(null);
  /** The A/B on show. */
  comparison = $state.raw<TestBatchInfo | null>(null);
  rows = $state.raw<TestRow[]>([]);
  batches = $state.raw<TestBatchInfo[]>([]);
  /** False once the workspace is known to have no scenario file. */
  hasScenarios = $state(true);
  unpassed = $derived(this.rows.filter((row) => row.status !== 'passed'));
  /** The ids of the cases on show that have a change to accept. */
  changed = $derived(this.unpassed.filter((row) => row.acceptable).map((row) => row.case));
  /** Live calls are chosen anew for each workspace and each start, so that none is made by habit. */
  #live = $state({ model: false, endpoints: false });
  #root: string | undefined;

  get choices(): SuiteChoices {
    return { ...pace.value, ...this.#live };
  }

  set choices({ model, endpoints, ...rest }: SuiteChoices) {
    this.#live = { model, endpoints };
    pace.value = rest;
  }

  /** Forgets what belonged to another workspace. */
  async follow(root: string | undefined) {
    if (root === this.#root) return;
    [this.#root, this.shown, this.rows, this.batches] = [root, null, [], []];
    this.comparison = this.file = null;
    this.#live = { model: false, endpoints: false };
    if (this.busy) await stopSuite();
  }

  /** Rereads the history, to which the command line may have added, and shows the latest test run if none is. */
  async reload() {
    if (!workspace.current) return;
    this.batches = await listBatches();
    if (this.busy || this.batches.some(({ id }) => id === this.shown?.id)) return;
    const latest = this.batches.find((info) => !isComparison(info));
    if (latest) await this.show(latest);
    else [this.shown, this.rows] = [null, []];
  }

  async show(batch: TestBatchInfo) {
    if (isComparison(batch)) return this.#showComparison(batch);
    const { info, tally, rows } = await testResults(batch.id);
    [this.shown, this.rows] = [{ ...info, tally }, rows];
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
      if (!this.progress && !isComparison(info)) layout.show('tests');
    } finally {
      unlisten();
      [this.busy, this.progress] = [false, null];
    }
  }

  #showComparison(batch: TestBatchInfo) {
    this.comparison = batch;
    layout.show('ab');
  }

  #advance(progress: SuiteProgress) {
    const isFirst = this.progress === null;
    this.progress = progress;
    if (isComparison(progress.info)) return isFirst && this.#showComparison(progress.info);
    if (isFirst) {
      [this.shown, this.rows] = [{ ...progress.info, tally: null }, []];
      layout.show('tests');
    }
    if (progress.rows.length > 0) this.rows = this.rows.concat(progress.rows);
  }
}

interface Updating {
  updateSnapshots?: boolean;
}

async function confirmLive(request: SuiteRequest, resume: number | null) {
  const estimate = await estimateSuite(request, resume);
  return !estimate || openDialog((await import('./EstimateDialog.svelte')).default, { estimate });
}

export const suites = new Suites();
