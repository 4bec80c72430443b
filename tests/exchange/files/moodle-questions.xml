<?xml version="1.0" encoding="UTF-8"?>
<quiz>
<!-- question: 0  -->
  <question type="category">
    <category>
      <text>$course$/top/Default for BIO101</text>
    </category>
    <info format="moodle_auto_format">
      <text>The default category for questions shared in context 'BIO101'.</text>
    </info>
    <idnumber></idnumber>
  </question>

<!-- question: 1  -->
  <question type="essay">
    <name>
      <text>Enzymes and heat</text>
    </name>
    <questiontext format="html">
      <text><![CDATA[<p>Explain why an enzyme stops working at a high temperature or when pH&lt;7.</p>]]></text>
    </questiontext>
    <generalfeedback format="html">
      <text><![CDATA[<p>See chapter 2.</p>]]></text>
    </generalfeedback>
    <defaultgrade>3.0000000</defaultgrade>
    <penalty>0.0000000</penalty>
    <hidden>0</hidden>
    <idnumber></idnumber>
    <responseformat>plain</responseformat>
    <responserequired>1</responserequired>
    <responsefieldlines>10</responsefieldlines>
    <minwordlimit></minwordlimit>
    <maxwordlimit></maxwordlimit>
    <attachments>0</attachments>
    <attachmentsrequired>0</attachmentsrequired>
    <maxbytes>0</maxbytes>
    <filetypeslist></filetypeslist>
    <graderinfo format="html">
      <text><![CDATA[<ul><li>The enzyme is denatured (1)</li><li>The active site changes shape (1)</li><li>The substrate no longer fits (1)</li></ul>]]></text>
    </graderinfo>
    <responsetemplate format="html">
      <text></text>
    </responsetemplate>
  </question>

<!-- question: 2  -->
  <question type="essay">
    <name>
      <text>Osmosis</text>
    </name>
    <questiontext format="html">
      <text><![CDATA[<p>Describe how H<sub>2</sub>O enters a <strong>root hair</strong> cell.</p><p>Use the word: "membrane".</p>]]></text>
    </questiontext>
    <generalfeedback format="html">
      <text><![CDATA[<p>See chapter 2.</p>]]></text>
    </generalfeedback>
    <defaultgrade>4.0000000</defaultgrade>
    <penalty>0.0000000</penalty>
    <hidden>0</hidden>
    <idnumber></idnumber>
    <responseformat>editor</responseformat>
    <responserequired>1</responserequired>
    <responsefieldlines>10</responsefieldlines>
    <minwordlimit></minwordlimit>
    <maxwordlimit>120</maxwordlimit>
    <attachments>0</attachments>
    <attachmentsrequired>0</attachmentsrequired>
    <maxbytes>0</maxbytes>
    <filetypeslist></filetypeslist>
    <graderinfo format="html">
      <text><![CDATA[<p>1 mark each:</p><ol><li>By osmosis</li><li>From a dilute to a concentrated solution</li><li>Through a partially permeable membrane</li><li>No energy is needed</li></ol><p>Do not accept: active transport.</p>]]></text>
    </graderinfo>
    <responsetemplate format="html">
      <text></text>
    </responsetemplate>
  </question>

<!-- question: 3  -->
  <question type="essay">
    <name>
      <text>Rate = f(T) {graph}</text>
    </name>
    <questiontext format="html">
      <text><![CDATA[<p>State two factors that affect the rate of a reaction &amp; say how: use ~10<sup>3</sup> as #1.</p>]]></text>
    </questiontext>
    <generalfeedback format="html">
      <text><![CDATA[<p>See chapter 2.</p>]]></text>
    </generalfeedback>
    <defaultgrade>2.0000000</defaultgrade>
    <penalty>0.0000000</penalty>
    <hidden>0</hidden>
    <idnumber></idnumber>
    <responseformat>editor</responseformat>
    <responserequired>1</responserequired>
    <responsefieldlines>10</responsefieldlines>
    <minwordlimit></minwordlimit>
    <maxwordlimit></maxwordlimit>
    <attachments>0</attachments>
    <attachmentsrequired>0</attachmentsrequired>
    <maxbytes>0</maxbytes>
    <filetypeslist></filetypeslist>
    <graderinfo format="html">
      <text><![CDATA[<p>Temperature [1 mark]<br>pH OR substrate concentration [1 mark]</p>]]></text>
    </graderinfo>
    <responsetemplate format="html">
      <text></text>
    </responsetemplate>
  </question>

</quiz>