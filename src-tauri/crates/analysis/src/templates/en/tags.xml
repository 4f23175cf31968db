<mode name="NAME" description="Writes a list and stores it" temperature="0.3">
	<step name="write">
		<prompts>
			<prompt name="role" role="system"><![CDATA[You are a planner. Turn the request into a list, and never leave an item out.]]></prompt>
			<prompt name="format" role="system"><![CDATA[Format, for example: <item><what>Book the hotel</what></item> <total>1</total>]]></prompt>
		</prompts>
	</step>
	<step name="export" stream="false" action="save" actionSqlRef="lastReply"/>
	<sqls>
		<sql name="lastReply" description="The model's latest reply"><![CDATA[
			select top 1 AIM_MSG as full_text from AI_CHAT_MSG
			where AI_ID = @ai_id and AIM_ROLE = 'assistant' order by AIM_ID desc
		]]></sql>
	</sqls>
	<actions>
		<action name="save" description="Stores the items" class="com.example.SaveItems"/>
	</actions>
	<ui>
		<complete test="@fullText like '%&lt;total&gt;%'"><![CDATA[<div class="complete-banner">The list is ready.</div>]]></complete>
	</ui>
</mode>
