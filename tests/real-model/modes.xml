<?xml version="1.0" encoding="UTF-8"?>
<modes>
  <mode name="geography" description="Asks a real model a short question" temperature="0">
    <step name="answer">
      <prompts>
        <prompt name="role" role="system">You answer questions about geography in one sentence.</prompt>
      </prompts>
    </step>
  </mode>
</modes>
