// What the Data layout shows in detail.
import type { Leftovers, Need, TableView } from '../api/types';
import { fileKey, keyOf, needs, tableKey } from './needs.svelte';
import { sample } from './sample.svelte';

export interface Selection {
  key: string;
  need?: Need;
  table?: TableView;
  leftovers?: Leftovers;
}

function find(key: string | null): Selection | undefined {
  const need = needs.all.find((need) => keyOf(need) === key);
  const table = sample.view.tables.find(({ name }) => tableKey(name) === key);
  const leftovers = sample.view.leftovers.find(({ file }) => fileKey(file) === key);
  return key !== null && (need || table || leftovers) ? { key, need, table, leftovers } : undefined;
}

export const selection = () => find(needs.selectedKey) ?? find(needs.all[0] ? keyOf(needs.all[0]) : null);
