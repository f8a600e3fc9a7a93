<w:numbering xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:abstractNum w:abstractNumId="901"><w:name w:val="Paragraphs"/>
    <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1"/>
      <w:pPr><w:ind w:left="560" w:hanging="560"/></w:pPr><w:rPr><w:b w:val="0"/><w:color w:val="555555"/><w:sz w:val="17"/></w:rPr></w:lvl>
  </w:abstractNum>
  <w:abstractNum w:abstractNumId="902"><w:name w:val="Sections"/>
    <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1"/>
      <w:pPr><w:ind w:left="560" w:hanging="560"/></w:pPr></w:lvl>
    <w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1.%2"/>
      <w:pPr><w:ind w:left="560" w:hanging="560"/></w:pPr></w:lvl>
  </w:abstractNum>
  <w:abstractNum w:abstractNumId="903"><w:name w:val="Appendices"/>
    <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="upperLetter"/><w:lvlText w:val="%1"/>
      <w:pPr><w:ind w:left="560" w:hanging="560"/></w:pPr></w:lvl>
  </w:abstractNum>
  <w:num w:numId="901"><w:abstractNumId w:val="901"/></w:num>
  <w:num w:numId="902"><w:abstractNumId w:val="902"/></w:num>
  <w:num w:numId="903"><w:abstractNumId w:val="903"/></w:num>
</w:numbering>
