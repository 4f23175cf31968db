<script lang="ts">
  import type { ExportContents, RunExport } from '../api/types';
  import { t } from '../app';
  import { Banner, Button, Dialog, KeyValue } from '../kit';

  const { contents, close }: { contents: ExportContents; close: (format?: RunExport) => void } = $props();

  const size = (bytes: number) => (bytes < 1024 ? `${bytes} B` : `${Math.round(bytes / 1024)} KB`);
  const rowCount = (name: string, count: number) =>
    t(`${name}：${count} 行`, `${name}: ${count} ${count === 1 ? 'row' : 'rows'}`);
  const rows = $derived(
    (
      [
        [t('模式文件（全文）', 'Mode files, whole'), contents.files],
        [t('用户消息', 'The user’s messages'), contents.messages],
        [t('参数', 'Parameters'), contents.params.map(([name, value]) => `${name} = ${value}`)],
        [t('查询结果', 'Query results'), contents.queries.map(([name, count]) => rowCount(name, count))],
        [t('接口响应', 'Responses'), contents.responses.map(([name, bytes]) => `${name}: ${size(bytes)}`)],
        [t('模型的请求和回复', 'Model requests and replies'), contents.modelReplies > 0 ? [contents.modelReplies] : []],
        [t('写入的行', 'Rows written'), contents.written.map(([name, count]) => rowCount(name, count))],
        [t('已脱敏', 'Masked'), contents.masked],
      ] as const
    )
      .filter(([, items]) => items.length > 0)
      .map(([label, items]) => [label, items.join('\n')] as const),
  );
</script>

<Dialog
  title={t('导出的内容', 'What the export includes')}
  width={620}
  onclose={() => close()}
  data-testid="export-dialog"
>
  <KeyValue {rows} style="padding: 0; overflow: auto" />
  <Banner>
    {contents.masked.length > 0
      ? t(
          '“已脱敏”一栏的值，在文件里出现的每一处都只留下名字。其余内容原样导出，请先确认其中没有不该外传的数据。',
          'Each value under Masked is replaced by its name, wherever it occurs in the file. Everything else goes as it is, so look for anything that should not leave.',
        )
      : t(
          '没有发现密钥，未做脱敏。以上内容原样导出，请先确认其中没有不该外传的数据。',
          'No credential was recognised, so nothing is masked. All of this goes as it is, so look for anything that should not leave.',
        )}
  </Banner>
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button data-testid="export-report" onclick={() => close('report')}>{t('HTML 报告…', 'HTML report…')}</Button>
    <Button variant="primary" data-testid="export-file" onclick={() => close('runFile')}>
      {t(`运行文件（${size(contents.bytes)}）…`, `Run file (${size(contents.bytes)})…`)}
    </Button>
  {/snippet}
</Dialog>
