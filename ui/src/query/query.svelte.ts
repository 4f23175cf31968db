// The query that was last run by itself, the values typed for it, and its answer.
import { queryForm, runQuery } from '../api/query';
import type { QueryAnswer, QueryForm, QueryName } from '../api/types';
import { describe, failedWith, layout, workspace } from '../app';

class Query {
  #path = $state<string>();
  #name = $state.raw<QueryName>();
  #latest = 0;
  form = $state.raw<QueryForm>();
  answer = $state.raw<QueryAnswer>();
  problem = $state<string | null>(null);
  busy = $state(false);
  /** By placeholder. They stay for the next query, which often has the same ones. */
  typed = $state<Record<string, string>>({});

  readonly name = $derived(this.#path === workspace.current?.path ? this.#name : undefined);

  show(name: QueryName) {
    if (this.#path !== workspace.current?.path) this.typed = {};
    if (JSON.stringify(name) !== JSON.stringify(this.name)) [this.form, this.answer] = [undefined, undefined];
    [this.#name, this.#path] = [name, workspace.current?.path];
    layout.show('query');
    return this.run();
  }

  async run() {
    const { name } = this;
    if (!name) return;
    const mine = ++this.#latest;
    [this.busy, this.problem] = [true, null];
    try {
      const form = await queryForm(name);
      if (mine !== this.#latest) return;
      this.form = form;
      const given = form.fields.flatMap(({ name }) => (this.typed[name] ? [[name, this.typed[name]]] : []));
      const answer = await runQuery(name, Object.fromEntries(given) as Record<string, string>);
      if (mine === this.#latest) this.answer = answer;
    } catch (error) {
      if (mine !== this.#latest) return;
      [this.answer, this.problem] = [undefined, failedWith(error, 'stopped') ? null : describe(error)];
    } finally {
      if (mine === this.#latest) this.busy = false;
    }
  }
}

export const query = new Query();
