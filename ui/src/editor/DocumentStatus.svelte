<script lang="ts">
  import { layout, runAction, t } from '../app';
  import { Button, showMenu } from '../kit';
  import type { OpenDocument } from './document.svelte';
  import { documents } from './documents.svelte';
  import { convert } from './saving';

  const ENCODINGS = [
    ['UTF-8', false],
    ['UTF-8', true],
    ['GBK', false],
    ['UTF-16LE', true],
  ] as const;

  const nameOf = (encoding: string, bom: boolean) => (bom && encoding === 'UTF-8' ? 'UTF-8 BOM' : encoding);

  function chooseFormat(event: MouseEvent, document: OpenDocument) {
    const now = document.status.format;
    return showMenu(event, [
      ...ENCODINGS.map(([encoding, bom]) => ({
        label: nameOf(encoding, bom),
        checked: nameOf(encoding, bom) === nameOf(now.encoding, now.bom),
        run: () => convert(document, encoding, bom, now.crlf),
      })),
      'separator',
      ...[false, true].map((crlf) => ({
        label: crlf ? 'CRLF' : 'LF',
        checked: crlf === now.crlf,
        run: () => convert(document, now.encoding, now.bom, crlf),
      })),
    ]);
  }
</script>

{#if documents.active && layout.has('center')}
  {const document = $derived(documents.active)}
  {const { encoding, bom, crlf } = $derived(document.status.format)}
  <Button
    small
    variant="ghost"
    title={t('保存时使用的编码和换行符', 'The encoding and line endings to save with')}
    data-testid="encoding"
    onclick={(event) => chooseFormat(event, document)}
  >
    {nameOf(encoding, bom)} · {crlf ? 'CRLF' : 'LF'}
  </Button>
  <Button
    small
    variant="ghost"
    title={t('转到行', 'Go to line')}
    data-testid="cursor"
    onclick={() => runAction('editor.line')}
  >
    {document.cursor.line}:{document.cursor.column}
  </Button>
{/if}
