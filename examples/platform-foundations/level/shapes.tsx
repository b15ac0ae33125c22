<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="shapes" tilewidth="16" tileheight="16" tilecount="8" columns="8">
 <image source="shapes.png" width="128" height="16"/>
 <tile id="0">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 16,0 16,16 0,16"/></object></objectgroup>
 </tile>
 <tile id="1">
  <properties><property name="oneWay" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 16,0 16,4 0,4"/></object></objectgroup>
 </tile>
 <tile id="2">
  <objectgroup><object id="1" x="0" y="0"><polygon points="16,0 16,16 0,16"/></object></objectgroup>
 </tile>
 <tile id="3">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 16,16 0,16"/></object></objectgroup>
 </tile>
 <tile id="4">
  <objectgroup><object id="1" x="0" y="0"><polygon points="16,8 16,16 0,16"/></object></objectgroup>
 </tile>
 <tile id="5">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,8 16,0 16,16 0,16"/></object></objectgroup>
 </tile>
 <tile id="6">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,12 16,12 16,16 0,16"/></object></objectgroup>
 </tile>
 <tile id="7">
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,8 16,8 16,16 0,16"/></object></objectgroup>
 </tile>
</tileset>
