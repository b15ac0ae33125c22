<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="cave" tilewidth="16" tileheight="16" tilecount="128" columns="16">
 <image source="cave.png" width="256" height="128"/>
 <tile id="47"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
 <tile id="96">
  <properties><property name="oneWay" type="bool" value="true"/><property name="occluder" type="bool" value="false"/></properties>
  <objectgroup><object id="1" x="0" y="0" width="16" height="4"/></objectgroup>
 </tile>
</tileset>
