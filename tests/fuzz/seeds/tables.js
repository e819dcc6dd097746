import { bytes } from "../../support/clips.js";
import { zip } from "../../support/zip.js";
import { parts } from "./parts.js";

function npy(type, shape, values, fortran = "False") {
  const header = `{'descr': '${type}', 'fortran_order': ${fortran}, 'shape': (${shape}), }\n`;
  return bytes("\x93NUMPY", 1, 0, header.length, 0, header, Buffer.from(values.buffer));
}

const arrays = [
  npy("<i4", "3, 3", Int32Array.of(0, 1, 2, 1, 2, 0, 2, 0, 1)),
  npy("<f8", "3, 2", Float64Array.of(0, 1.5, NaN, 1, 2, 0), "True"),
  npy(">f2", "3,", Uint16Array.of(60, 64, 1)),
];

const text = (value) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
const workbook = (first, second) => ({
  "xl/workbook.xml": `<workbook><sheets><sheet name="Old" state="hidden" r:id="r0"/><sheet name="Notes" r:id="r1"/><sheet name="Data" r:id="r2"/></sheets></workbook>`,
  "xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="r1" Target="1.xml"/><Relationship Id="r2" Target="/xl/2.xml"/><Relationship Id="r3" Type="a/sharedStrings" Target="s.xml"/></Relationships>`,
  "xl/s.xml": `<sst><si><t>${first}</t></si><si><r><t>${second}</t></r><rPh><t>x</t></rPh></si><si><t>a_x000D_ &amp;</t></si></sst>`,
  "xl/1.xml": `<worksheet><sheetData><row>${text("May")}</row></sheetData></worksheet>`,
  "xl/2.xml": `<worksheet><sheetData><row r="2"><c r="B2" t="s"><v>0</v></c><c t="s"><v>1</v></c></row><row><c r="B3" t="s"><v>2</v></c><c><f>1</f><v>1.1000000000000001</v></c></row><row><c r="B4" t="b"><v>1</v></c>${text("7")}<c t="e"><v>#N/A</v></c></row></sheetData></worksheet>`,
});

const target = (label, id) => ({ label, target: { target_id: id, primary_description: `http://a/${id}%20.png` } });
const nextRecord = {
  target_indices: [target("center", 0), target("left", 1), target("right", 2)],
  target_winner: 1,
  q: [1, 2, 0],
  participant_uid: "e_p",
  response_time: 1.5,
  alg_id: "CrowdKernel",
  alg_label: "Test",
};

export const judgments = [
  'participant,head,winner,loser,rt_ms,role,task,condition,sampler,excluded,pool\np,a,"b ""x""",c,1.5,test,t,c,adaptive,no,real\nq,,b,c,NA,check,u,,random,1,real\n',
  '\ufeffTitle\r\n\r\n"";Left;Right;Answer;rt_ms\r\n"1";a;b;left;1,25\r\n"2";\'=c;"d\ne";\'=c;3\r\n',
  "kept\tkept\todd\na\tb\tc\n",
  "head,winner,loser,judgment_kind\na,b,c,odd_one_out\n,a,b,pair\n",
  "participant,task,task_name,head,winner,loser,choice,pool\np,triplet,t,a,b,c,left,simulated\np,survey,s,,,,skip,simulated\n",
  "puid,head,winner,loser,left,right,head_html,winner_html,loser_html,left_html,right_html,response_time,sampler\np,0,1,2,1,2,<img src='/a.png'>,<img src='/b.png'>,c,<img src='/b.png'>,c,1.2,ARR\n",
  "Participant ID,Center,Left,Right,Answer,Alg Label,Response Time (s)\ne_p,http://a/a.png,b,c,b,Random,1500\n",
  "Center,Left,Right,Answer,rt,sampleAlg,sampleSet\na,a,c,a,900,check,train\n",
  'trial_category,stimulus,choices,response,rt,worker_id\nrandom,img/a.png,"[""b.png"",""c.png""]",0,800,w\nintro,x,,,,w\n',
  "observer,scene,condition_A,condition_B,selection\no,s,a,b,0\no,s,a,b,1\n",
  "dist_type1,dist_level1,dist_type2,dist_level2,is_A_selected\na,1,b,2,1\n",
  "1.0 2.0 3.000e+00\n4 5 6\n",
  '[{"winner": "a\\u00e9\\ud83d\\ude00\\n", "loser": 7, "rt_ms": NaN, "x": [1, {"y": null}]}, {"loser": "a", "winner": true}]',
  JSON.stringify({ meta: [1], participant_responses: { e_p: [nextRecord, {}] } }),
  Buffer.from("\ufeffwinner,loser\né,b\n", "utf16le"),
  bytes("é,winner,loser\n1,à,b\n"),
  parts({ "a.csv": "winner,loser\na,b\n" }),
  parts(workbook("winner", "loser")),
  zip({ "a.csv": "winner,loser\n" + "a,b\n".repeat(20) }),
  ...arrays,
];

export const tables = [
  "item,dim1,dim2\na.png,1.5,-2e3\nb,0,1\nx/c.png,3,4\n",
  'Title\n\n"";"item";"label";"group"\n"1";a;Cat;x\n"2";b;cat;NA\n"3";c;dog;"1,5"\n',
  ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n",
  "item\tcategory\na\tx\nb\ty\n",
  "group,age\nx,1\ny,two\n",
  "Participant id,Completion code,Status,bonus\np,C1,APPROVED,$1.50\n",
  "WorkerId,AssignmentId,Answer.surveycode,Approve,Reject\nw,a,C,,\n",
  "a.png\np C1\nq\u00a0C2\n",
  '[{"item": "a", "x": 1}, {"item": "b", "x": null}]',
  parts(workbook("item", "label")),
  ...arrays,
];

export const formula = [
  "y ~ x * g + z",
  "log(y + 1) ~ 0 + (x + g + flag)^2 - x:g",
  "y ~ g / x + I(x^2) + scale(`two words`) - 1",
  'y ~ factor(z) + relevel(g, ref = "v") + relevel(factor(g), "w")',
  "x >= 1e-3 & !(g == 'u' | is.na(z)) && flag != TRUE",
  'g %in% c("u", "v") | abs(-x) / 2 < sqrt(y)',
];
