<script lang="ts">
  import { ActionButton } from '../app';
</script>

<ActionButton id="settings.open" />
