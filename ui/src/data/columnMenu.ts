// What the user can say about a column of a sheet.
import type { ColumnType, SheetChoices } from '../api/types';
import { t } from '../app';
import { askText, type MenuItem, showMenu } from '../kit';
import { COLUMN_TYPES } from './words';

export interface Choosing {
  choices: SheetChoices;
  /** By the place of the cell in a row. */
  places: Record<string, number>;
  choose: (choices: SheetChoices) => Promise<unknown>;
}

export function showColumnMenu(at: MouseEvent, name: string, { choices, places, choose }: Choosing) {
  const { [name]: chosen, ...others } = choices.types ?? {};
  const withTypes = (types: SheetChoices['types']) => (Object.keys(types ?? {}).length > 0 ? types : undefined);
  const setType = (type?: ColumnType) =>
    choose({ ...choices, types: withTypes(type ? { ...others, [name]: type } : others) });

  function rename(to: string) {
    const place = places[name] ?? 0;
    const length = Math.max(place + 1, choices.names?.length ?? 0);
    const names = Array.from({ length }, (_, at) => (at === place ? to.trim() : (choices.names?.[at] ?? '')));
    return choose({ ...choices, names, types: withTypes(chosen ? { ...others, [to.trim()]: chosen } : others) });
  }

  const types = (Object.keys(COLUMN_TYPES) as ColumnType[]).map((type): MenuItem => ({
    label: COLUMN_TYPES[type].title(),
    checked: chosen === type,
    run: () => setType(type),
  }));
  return showMenu(at, [
    { label: t('按内容判断类型', 'Type from its cells'), checked: !chosen, run: () => setType() },
    ...types,
    'separator',
    {
      label: t('重命名…', 'Rename…'),
      run: () =>
        askText({ title: t('重命名列', 'Rename the column'), label: t('名称', 'Name'), value: name, apply: rename }),
    },
  ]);
}
