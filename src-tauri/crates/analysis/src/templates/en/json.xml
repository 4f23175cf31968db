<mode name="NAME" description="Extracts fields from a text" temperature="0.1" responseFormat="json_object">
	<step name="extract" stream="false">
		<prompts>
			<prompt name="role" role="system"><![CDATA[You are a clerk. Answer only with JSON, and use null for what the text does not say.]]></prompt>
			<prompt name="example" role="system"><![CDATA[Example: {"company": "Example Ltd", "phone": null}]]></prompt>
		</prompts>
	</step>
</mode>
