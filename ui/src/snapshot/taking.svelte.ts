// One snapshot, from reading the server's catalogue to its report.
import { planSnapshot, prepareSnapshot, stopSnapshot, takeSnapshot } from '../api/snapshot';
import type { Fault, SnapshotChoice, SnapshotPlan, SnapshotProgress, SnapshotReport } from '../api/types';
import { Failure } from '../app';

export class Taking {
  choices = $state<Record<string, SnapshotChoice>>({});
  plan = $state.raw<SnapshotPlan>();
  progress = $state.raw<SnapshotProgress>();
  report = $state.raw<SnapshotReport>();
  fault = $state.raw<Fault>();
  isTaking = $state(false);
  /** How many pieces of work are waiting or running. */
  pending = $state(0);
  #queue: Promise<unknown> = Promise.resolve();
  #stops = 0;
  #isPrepared = false;

  /** One after another: leaving a field for the button changes a choice and takes the snapshot at once. */
  async #inTurn(work: () => Promise<unknown>) {
    const stops = this.#stops;
    const done = this.#queue.then(() => {
      if (stops !== this.#stops) return;
      this.fault = undefined;
      return work();
    });
    this.#queue = done.catch(() => undefined);
    this.pending += 1;
    try {
      await done;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.fault = error.fault;
    } finally {
      this.pending -= 1;
    }
  }

  async #replan() {
    if (!this.#isPrepared) {
      const remembered = await prepareSnapshot();
      if (!this.plan) this.choices = remembered;
      this.#isPrepared = true;
    }
    this.plan = await planSnapshot(this.choices);
  }

  /** Reads the workspace and the catalogue again, after a change to the workspace if one is given. */
  prepare(change?: () => Promise<unknown>) {
    return this.#inTurn(async () => {
      await change?.();
      this.#isPrepared = false;
      await this.#replan();
    });
  }

  choose(table: string, change: SnapshotChoice) {
    this.choices[table] = { ...this.choices[table], ...change };
    return this.#inTurn(() => this.#replan());
  }

  async take() {
    // Only the edits that the user was shown may be discarded.
    const replacesEdits = (this.plan?.editedFiles.length ?? 0) > 0;
    [this.isTaking, this.progress] = [true, undefined];
    await this.#inTurn(async () => {
      await this.#replan();
      this.report = await takeSnapshot(this.choices, replacesEdits);
    });
    this.isTaking = false;
  }

  stop() {
    this.#stops += 1;
    return stopSnapshot();
  }
}
