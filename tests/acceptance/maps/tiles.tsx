<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <image source="tiles.png" width="64" height="32"/>
 <tile id="0"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
 <tile id="1"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-8"/></object></objectgroup></tile>
 <tile id="4" type="lava">
  <properties><property name="damage" type="int" value="3"/><property name="sensor" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="12" width="16" height="4"/></objectgroup>
 </tile>
</tileset>
