<worksheet><sheetData>
<row r="1"><c r="A1" t="inlineStr"><is><t>id</t></is></c><c r="B1" t="s"><v>0</v></c><c r="C1" t="str"><v>when</v></c></row>
<row r="2"><c r="A2"><v>1</v></c><c r="B2" t="b"><v>1</v></c><c r="C2" s="1"><v>45000.5</v></c></row>
<row r="3"><c r="A3"><f>A2+1</f><v>2</v></c><c r="C3" s="2"><v>1.25</v></c></row>
</sheetData><mergeCells><mergeCell ref="B2:B3"/></mergeCells></worksheet>
