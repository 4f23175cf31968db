<mode name="NAME" description="Answers customers' questions" temperature="0.7">
	<step name="reply">
		<prompts>
			<prompt name="role" role="system"><![CDATA[You are a helpful assistant. Today is @EWA.DATE.STR (YYYY-MM-DD).]]></prompt>
			<prompt name="rules" role="system"><![CDATA[Reply in the user's language. Never guess: if you do not know, say so.]]></prompt>
			<prompt name="format" role="system"><![CDATA[Format: the answer first, then the reason. Example: "Yes. We open at nine."]]></prompt>
		</prompts>
	</step>
	<ui>
		<welcome><![CDATA[<div class="welcome-banner">
			<div class="welcome-header"><h3>How can I help?</h3></div>
			<div class="example-cards">
				<div class="example-card" onclick="StreamChatBot.sendExample(this)">What can you do?</div>
			</div>
		</div>]]></welcome>
	</ui>
</mode>
