<mode name="NAME" description="回答客户的问题" temperature="0.7">
	<step name="reply">
		<prompts>
			<prompt name="role" role="system"><![CDATA[你是客服助手。今天的日期是 @EWA.DATE.STR]]></prompt>
			<prompt name="rules" role="system"><![CDATA[用用户的语言回答。不要猜测，不知道就直说。]]></prompt>
			<prompt name="format" role="system"><![CDATA[输出格式：先给结论，再说原因。例如：“可以。我们九点开门。”]]></prompt>
		</prompts>
	</step>
	<ui>
		<welcome><![CDATA[<div class="welcome-banner">
			<div class="welcome-header"><h3>有什么可以帮你？</h3></div>
			<div class="example-cards">
				<div class="example-card" onclick="StreamChatBot.sendExample(this)">你能做什么？</div>
			</div>
		</div>]]></welcome>
	</ui>
</mode>
