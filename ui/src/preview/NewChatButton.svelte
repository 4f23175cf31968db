<script lang="ts">
  import { ActionButton } from '../app';
</script>

<ActionButton id="chat.new" label small />
