import { Braces, Database, File, FileCode, FileText, type IconNode, Image, Settings2, Table } from 'lucide';

export const baseName = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** With its final slash, or empty at the top. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);

export const extensionOf = (path: string) => /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? '';

export const isModeFile = (path: string) => extensionOf(path) === 'xml';

const ICONS: [RegExp, IconNode][] = [
  [/^(xml|html)$/, FileCode],
  [/^toml$/, Settings2],
  [/^(sql|sqlite|db)$/, Database],
  [/^(jsonl?|js|css)$/, Braces],
  [/^(csv|tsv)$/, Table],
  [/^(txt|md)$/, FileText],
  [/^(png|jpe?g|gif|webp|svg)$/, Image],
];

export const iconOf = (path: string) => ICONS.find(([pattern]) => pattern.test(extensionOf(path)))?.[1] ?? File;
